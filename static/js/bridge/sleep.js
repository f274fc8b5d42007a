// A frame that has long been out of view gives up its worker, and with it most of its memory.

const SECONDS_UNUSED = 20;

/**
 * @param {import("./connection.js").Connection} connection
 * @param {Promise<boolean>} siteIsKept Waking needs this build's files, which the host may no longer have by then.
 * @returns {() => void} Call this before asking Python for something that cannot wait.
 */
export function sleepWhenUnused(connection, siteIsKept) {
  let inView = true, unused = 0;
  function use() {
    unused = 0;
    connection.wake();
  }
  if (!shell.framed) return use;
  const observer = new IntersectionObserver((entries) => {
    inView = entries[entries.length - 1].isIntersecting;
    if (inView) use();
  });
  observer.observe(document.documentElement);
  const timer = setInterval(async () => {
    if (await siteIsKept && !inView && ++unused % SECONDS_UNUSED === 0) connection.sleep();
  }, 1000);
  connection.stopped.then(() => {
    observer.disconnect();
    clearInterval(timer);
  });
  return use;
}
