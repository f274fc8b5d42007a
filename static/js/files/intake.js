// Files that the visitor picks, drops or pastes, each passed to the view that wants it.
import { byId } from "../dom/slots.js";
import { isZip, kindOf, prepare } from "./uploads.js";

const MOST_FILES = 2000;
const MOST_BYTES = 200 * 2 ** 20; // Of the hand-in files in one drop.

/** @typedef {(files: File[] | Promise<File[]>, kind?: string) => Promise<void>} Offer */

/** Whether the page is up, and its link neither hides nor locks files. */
const accepting = () =>
  document.documentElement.dataset.status === "ready" &&
  document.querySelector("[data-slot=files-button]:enabled:not([hidden])") !== null;

/** @param {string} name */
const isOpen = (name) => byId(`${name}-dialog`).hasAttribute("open");

/** @param {File} file */
const isPicture = (file) => /\.(png|jpe?g|gif|webp|svg)$/i.test(file.name);

/**
 * The event that these files make.
 * @param {File[]} files
 * @param {string} [asked] The picker that they came from.
 * @returns {Promise<[string, ...unknown[]]>}
 */
async function eventFor(files, asked) {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (files.length > MOST_FILES || files.length > 1 && bytes > MOST_BYTES) {
    return ["notice", "That is too much at once. The limits are 2,000 files and 200 MB."];
  }
  const kinds = await Promise.all(files.map(kindOf)), pictures = files.filter(isPicture);
  /** @type {(some: File[], kind: import("./uploads.js").Kind) => Promise<unknown[]>} */
  const all = (some, kind) => Promise.all(some.map((file) => prepare(file, kind)));
  if (asked === "picture" || isOpen("editor") && pictures.length && !kinds.includes("lesson")) {
    return ["editor:pictures", await all(files, "lesson")];
  }
  if (kinds[0] === "work" && files.length === 1 || asked === "work" && kinds[0] !== "run") {
    return ["my-work:file", ...await prepare(files[0], "work")];
  }
  // A table or a lesson is the instructor's if it comes with no student's file, but at most with one zip.
  const isForGrades = asked
    ? asked.startsWith("grade")
    : isOpen("grades") || !isOpen("table") && kinds.some((kind) => /^grade/.test(kind));
  const own = files.filter((file, index) =>
    asked === "gradebook" || kinds[index] === "gradebook" || /\.([ct]sv|xlsx?)$/i.test(file.name)
  );
  const zips = files.filter((file) => isZip(file) && !own.includes(file));
  const lessons = files.filter((file, index) => kinds[index] === "lesson" && !own.includes(file));
  const isBeside = zips.length <= 1 && lessons.length <= 1 && files.every(({ name }) => !name.includes("/"));
  const isAll = own.length + zips.length + lessons.length === files.length;
  if (isForGrades && isAll && (asked === "gradebook" || isBeside && own.length + zips.length)) {
    return [
      "grades:files",
      await all(zips, "grades"),
      await all(own, "gradebook"),
      await all(lessons, "lesson"),
    ];
  }
  // A lesson among the students' files is one of theirs, and must never set the goals.
  const isHandedIn = asked === "grades" || !asked && kinds.includes("grades");
  const lesson = files[kinds.indexOf("lesson")] ?? (asked === "lesson" && files[0]);
  if (lesson && !isHandedIn) {
    const event = isOpen("grades") ? "grades:lesson" : "editor:files";
    return [event, await prepare(lesson, "lesson"), await all(pictures, "lesson")];
  }
  if (isHandedIn || isOpen("grades")) return ["grades:files", await all(files, "grades")];
  const kind = (asked ?? kinds[0]) === "run" || asked === "work" ? "run" : "table";
  return [kind === "run" ? "files:run-file" : "table:file", ...await prepare(files[0], kind)];
}

/** @param {Send} send */
export function listenForFiles(send) {
  /** @type {Offer} */
  const offer = async (files, asked) => {
    if (!accepting()) return;
    try {
      send(...await eventFor(await files, asked));
    } catch {
      send(
        "notice",
        "That could not be read. It may be an empty folder, or a file that has since been moved.",
      );
    }
  };
  for (
    const picker of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[type=file]"))
  ) {
    for (const button of document.querySelectorAll(`[data-pick=${picker.id}]`)) {
      button.addEventListener("click", () => picker.click());
    }
    picker.addEventListener("change", () => {
      if (picker.files?.length) offer([...picker.files], picker.id.replace("-picker", ""));
      picker.value = ""; // Or the same file, once mended, could not be chosen again.
    });
  }
  for (const name of ["table", "files", "share"]) {
    const dialog = /** @type {HTMLDialogElement} */ (byId(`${name}-dialog`));
    dialog.addEventListener("close", () => dialog.open || send(`${name}:closed`));
  }
  listenForDrops(offer);
  listenForPastes(offer);
}

/** Each is named by its path. Hidden files are left out. @type {(entry: any) => Promise<File[]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = entry.createReader(), files = [];
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length && files.length <= MOST_FILES; batch = await next()) {
    for (const each of batch) if (!/^(\.|__MACOSX)/.test(each.name)) files.push(...await filesIn(each));
  }
  return files;
}

/** @param {Offer} offer */
function listenForDrops(offer) {
  const veil = byId("drop-veil");
  let timer = 0;
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault(); // Even where files are locked: the browser would leave the page for the file.
    event.dataTransfer.dropEffect = accepting() ? "copy" : "none";
    veil.hidden = !accepting();
    clearTimeout(timer);
    timer = window.setTimeout(() => veil.hidden = true, 400); // A drag that is given up does not always say so.
  });
  document.addEventListener("drop", (event) => {
    veil.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.some((entry) => entry?.isDirectory)) offer([...event.dataTransfer.files]);
    else offer(Promise.all(entries.map(filesIn)).then((lists) => lists.flat()));
  });
}

/** @param {Offer} offer */
function listenForPastes(offer) {
  const box = /** @type {HTMLTextAreaElement} */ (byId("table-paste"));
  /** @param {string} text */
  const offerText = (text) => offer([new File([text], "Pasted text")]);
  document.addEventListener("paste", (event) => {
    const [target] = event.composedPath();
    if (target !== box && target instanceof Element && target.matches("input, textarea")) return;
    // Cells copied from a spreadsheet come with a picture of themselves, so text goes first.
    const text = event.clipboardData?.getData("text/plain") ?? "", file = event.clipboardData?.files[0];
    const link = /^https?:\S*?(#\S*\w=\S*)$/.exec(text.trim());
    if (link && !shell.framed && accepting()) location.hash = link[1];
    else if (/[\r\n]|^\{"/.test(text.trim())) offerText(text);
    else if (file && !file.type.startsWith("image/")) offer([file]);
    else if (target === box) offerText(text);
    else return;
    event.preventDefault();
  });
  // Some phone keyboards insert the clipboard with no paste event.
  box.addEventListener("input", (event) => {
    if (
      /** @type {InputEvent} */ (event).inputType === "insertLineBreak" || !box.value.trim().includes("\n")
    ) return;
    offerText(box.value);
    box.value = "";
  });
}
