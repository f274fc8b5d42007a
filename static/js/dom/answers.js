// Fields whose every key Python hears of, so that a reload loses nothing, and fields in which Enter acts.

/** @param {Send} send */
export function listenToAnswers(send) {
  /** @type {(event: Event, name: string) => void} */
  const report = (event, name) => {
    const [field] = event.composedPath(); // It may lie inside a widget.
    const action = event.target instanceof Element && event.target.closest(`[${name}]`)?.getAttribute(name);
    if (action && (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) {
      send(.../** @type {[string]} */ (action.split(" ")), field.value);
    }
  };
  document.addEventListener("input", (event) => report(event, "data-typed"));
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && !event.repeat) report(event, "data-enter");
  });
}
