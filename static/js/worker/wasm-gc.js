// Pyodide uses two small wasm-gc modules to speed up calls. On iOS 18 they crash the tab (WebKit bug 293113).

/**
 * Whether this may be WebKit from before Safari 26. An iPad calls itself a Mac, and a worker cannot ask about
 * touch. Other browsers on iOS are WebKit too and name no version, so they get the safe answer.
 * @param {string} userAgent
 */
export function mustAvoidWasmGc(userAgent) {
  const webKit = userAgent.includes("AppleWebKit/") && !userAgent.includes("Chrome/");
  return webKit && !(Number(/Version\/(\d+)/.exec(userAgent)?.[1]) >= 26);
}
