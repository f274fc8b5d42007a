// All of the sandbox that a visitor who writes no code downloads.

/** @param {any} manifest */
export function sandboxOnDemand(manifest) {
  const address = new URL(manifest.sandbox["sandbox-host.js"].url, location.href);
  /** @type {Promise<import("./host.js").Sandbox> | undefined} */
  let sandbox;
  return {
    /** @param {object} order */
    async answer(order) {
      try {
        return (await (sandbox ??= import(address.href).then(({ Sandbox }) => new Sandbox(manifest)))).answer(
          order,
        );
      } catch {
        sandbox = undefined;
        address.hash += "-"; // A browser remembers that an address failed.
        return {
          refused: "The sandbox for your code could not be downloaded. Check the connection and try again.",
        };
      }
    },
    close: () => sandbox?.then((each) => each.close(), () => {}),
  };
}
