"""Python's memory snapshot, as tests wait for it, and as they lend it to a new browser context."""

from contextlib import contextmanager

from tests import hosts
from tests.waiting import eventually

FIND = """async () => {
  const name = (await caches.keys()).find((each) => each.includes("snapshot"));
  const cache = name && await caches.open(name), [key] = await cache?.keys() ?? [];
  return key && { name, cache, key, response: await cache.match(key) };
}"""
SAVE = f"""async () => {{
  const {{ name, key, response }} = await ({FIND})();
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), {{ href, download: "snapshot" }}).click();
  return {{ name, key: key.url }};
}}"""
LEND = """async ({ name, key, url }) =>
  (await caches.open(name)).put(key, await fetch(url))"""


def wait_until_stored(page):
    eventually(page, FIND)


@contextmanager
def lender(browser, site_url, folder):
    """Visit once. Gives a function after which a context starts as on a later visit, in half the time."""
    with browser.new_page() as page:
        page.goto(site_url)
        wait_until_stored(page)
        with page.expect_download() as download:
            entry = page.evaluate(SAVE)
        download.value.save_as(folder / "snapshot")

    def lend(context):
        with context.new_page() as page:
            page.goto(f"{site_url}service-worker.js")
            page.evaluate(LEND, entry | {"url": f"{url}snapshot"})

    with hosts.host(folder, headers={"Access-Control-Allow-Origin": "*"}) as url:
        yield lend
