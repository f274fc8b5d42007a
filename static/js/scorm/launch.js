// The script of a package's launch.html. It connects to the course system, and then becomes the playground.
import { findAround, Session } from "./session.js";

const REST = 5000; // Milliseconds after a report that failed, before Python tries again.
// A course system does not listen for a hand-in file, so students must save it.
const STYLE = '<style>[data-slot="hand-in-send"] { display: none !important; }</style>';

/** @param {string} path */
async function download(path) {
  const response = await fetch(path).catch(() => null);
  if (response?.ok) return response;
  throw new Error(`Could not download ${path}. Check the connection, and open the activity again.`);
}

/** A browser runs no module that is sent with a wrong type, but it runs a copy with the right one. @param {string} page */
async function withUsableScripts(page) {
  const paths = [...new Set(page.match(/assets\/[\w.-]+\.js\b/g))];
  if (/(java|ecma)script/.test((await download(paths[0])).headers.get("Content-Type") ?? "")) return page;
  await Promise.all(paths.map(async (path) => {
    const script = new Blob([await (await download(path)).blob()], { type: "text/javascript" });
    page = page.replaceAll(path, URL.createObjectURL(script));
  }));
  return page;
}

async function launch() {
  const contents = JSON.parse(document.getElementById("contents")?.textContent ?? "");
  // A tab from "Open full size" shares its frame's visit.
  const shared = findAround("courseSystem")?.session, api = findAround("API");
  /** @type {Session | undefined} */
  const session = shared ?? (api && new Session(api));
  if (session && !session.student) {
    throw new Error(
      "Your course system has ended this visit, or does not say who you are. Open the activity again from your course.",
    );
  }
  const finishOnLeaving = () => shared || addEventListener("pagehide", () => session?.finish(true));
  finishOnLeaving();
  const page = await withUsableScripts(await (await download("index.html")).text());
  const student = session?.student ?? "";
  /** @type {Record<string, (argument: any) => unknown>} */
  const orders = {
    launch: () => ({ ...contents, student }),
    read: () => session?.read() ?? {},
    write: (values) => session?.write(values) || new Promise((resolve) => setTimeout(resolve, REST, false)),
    finish: () => session?.finish(),
  };
  self.courseSystem = {
    session,
    student,
    answer: async ([order, argument]) => await orders[order](argument),
  };
  document.open(); // It removes all listeners.
  finishOnLeaving();
  document.write(page.replace("</head>", `${STYLE}</head>`));
  document.close();
}

// Until the page has loaded, its parser would take what is written for a part of it.
addEventListener("load", () => {
  launch().catch((error) => {
    /** @type {HTMLElement} */ (document.getElementById("message")).textContent = error.message;
  });
});
