// Runs before anything is painted or fetched. Old syntax only, so that an old browser can say that it is.
// deno-lint-ignore-file no-var
(function () {
  var root = document.documentElement;
  var framed = self !== parent;
  var darkness = matchMedia("(prefers-color-scheme: dark)");
  /** @param {string} key */
  function fromLink(key) {
    var match = new RegExp("[#&]" + key + "=(\\w+)").exec(location.hash);
    return match ? match[1].toLowerCase() : "auto";
  }
  var wanted = { layout: fromLink("layout"), theme: fromLink("theme") };

  function layoutBySize() {
    if (innerWidth < 500 || (!framed && innerWidth < 1000 && innerHeight > innerWidth)) return "phone";
    return innerWidth < 1000 || innerHeight < 560 ? "compact" : "full";
  }
  function applyAppearance() {
    var named = /^(full|compact|phone|projector)$/.test(wanted.layout);
    var dark = wanted.theme === "dark" || (wanted.theme !== "light" && darkness.matches);
    root.setAttribute("data-layout", named ? wanted.layout : layoutBySize());
    root.setAttribute("data-theme", dark ? "dark" : "light");
    if (self.shell) shell.onAppearance();
  }
  applyAppearance();
  addEventListener("resize", applyAppearance);
  darkness.addListener(applyAppearance);
  if (framed) root.setAttribute("data-framed", "");

  /** @param {() => void} work */
  function whenParsed(work) {
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", work);
    else work();
  }

  /** @param {string} message */
  function showFailure(message) {
    root.setAttribute("data-status", "failed");
    whenParsed(function () {
      /** @type {HTMLElement} */ (document.getElementById("startup-message")).textContent = message;
      var wayOut = /** @type {HTMLAnchorElement} */ (document.getElementById("startup-way-out"));
      wayOut.href = location.href;
      wayOut.hidden = !framed;
      // A sandbox may forbid new tabs as well.
      var address = /** @type {HTMLElement} */ (document.getElementById("startup-address"));
      address.textContent = location.href;
      address.hidden = self.origin !== "null" || !framed;
    });
  }
  var tooOld = "This browser is too old for the playground. Use a recent Chrome, Edge, Firefox or Safari.";
  if (!self.Promise) return showFailure(tooOld);

  /** @type {(call: Caller) => void} */
  var connect;
  /** @type {(value?: unknown) => void} */
  var noteCall;
  /** @type {(reason: Error) => void} */
  var refuse;
  /** @type {Promise<Caller>} */
  var connected = new Promise(function (resolve, reject) {
    connect = resolve;
    refuse = reject;
  });

  self.shell = {
    framed: framed,
    failed: false,
    wantsPlay: false,
    started: false,
    called: new Promise(function (resolve) {
      noteCall = resolve;
    }),
    connect: function (call) {
      connect(call);
    },
    onAppearance: function () {},
    setAppearance: function (layout, theme) {
      wanted = { layout: layout, theme: theme };
      applyAppearance();
    },
    playEarly: function (button) {
      shell.wantsPlay = !shell.wantsPlay;
      button.textContent = shell.wantsPlay ? "Pause" : "Play";
    },
    fail: function (message) {
      if (shell.failed) return;
      shell.failed = true;
      refuse(new Error(message));
      showFailure(message);
    },
  };

  // Modules run before DOMContentLoaded. This catches one that is cut short, which fires no error event.
  function checkStarted() {
    if (shell.started) return;
    var url = /** @type {HTMLScriptElement} */ (document.querySelector("script[type=module]")).src;
    var message = self.origin === "null"
      ? "This frame is sandboxed without allow-same-origin, and the server that holds the playground " +
        "does not send CORS headers. One of the two is needed. It will work in a tab of its own."
      : "Could not load " + url.split("/").pop() + " or a script that it needs. Check the connection. " +
        "If that is fine, the server lacks part of it or does not send the MIME type text/javascript.";
    shell.fail(message);
  }
  document.addEventListener("DOMContentLoaded", checkStarted);
  setTimeout(checkStarted, 120000);

  /** @type {Record<string, unknown>} */
  var playground = self.playground = { ready: connected.then(function () {}) };
  /** @type {Promise<void>} */ (playground.ready).catch(function () {}); // The page itself shows the reason.
  "state data set play pause step reset undo redo link load".split(" ").forEach(function (method) {
    /** @type {Record<string, unknown>} */ (playground)[method] = function () {
      var args = Array.prototype.slice.call(arguments);
      noteCall();
      return connected.then(function (call) {
        return call(method, args, false);
      });
    };
  });

  // The embedding page's way in. Only the direct parent is answered.
  if (framed) {
    addEventListener("message", function (event) {
      var request = event.data;
      if (event.source !== parent || !request || typeof request.playground !== "string") return;
      var origin = event.origin === "null" ? "*" : event.origin;
      if (request.playground !== "ready") noteCall();
      connected.then(function (call) {
        if (request.playground === "ready") return undefined;
        return call(request.playground.slice(0, 100), Array.isArray(request.args) ? request.args : [], true);
      }).then(function (result) {
        parent.postMessage({ playground: "reply", id: request.id, result: result }, origin);
      }, function (error) {
        parent.postMessage({ playground: "reply", id: request.id, error: error.message }, origin);
      });
    });
    connected.then(function () {
      parent.postMessage({ playground: "ready" }, "*");
    }, function () {});
  }

  var needs = ["WebAssembly", "Worker", "DecompressionStream", "ResizeObserver", "structuredClone"];
  var modern = needs.every(function (name) {
    return name in self;
  }) && "adoptedStyleSheets" in document && CSS.supports("selector(:has(a))");
  var onFile = "The playground cannot run from a file:// address, because browsers start no worker there. " +
    "Put this folder on any web server, or run “python -m http.server” in it.";
  if (location.protocol === "file:") {
    shell.fail(onFile);
  } else if (!modern) {
    shell.fail(tooOld);
  }
})();
