"""A visit to the built site in a real browser."""

from urllib.parse import urlsplit

FIND_PLOT = "name => [...Bokeh.index].find(view => view.model.name === name)"


class Visit:
    """Collects every error and every request to another host, for the fixture to complain about."""

    def __init__(self, browser, url, size=(1440, 900), prepare=None, **options):
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        self.context.set_default_timeout(60_000)
        if prepare:
            prepare(self.context)
        self.page = self.context.new_page()
        self.problems = []
        host = urlsplit(url).hostname
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on(
            "console",
            lambda message: (
                message.type == "error"
                and "favicon" not in message.location["url"]
                and self.problems.append(message.text)
            ),
        )
        self.context.on(
            "request",
            lambda request: (
                urlsplit(request.url).hostname not in (host, None) and self.problems.append(request.url)
            ),
        )
        self.page.goto(url)

    def ready(self):
        self.page.evaluate("playground.ready")
        return self

    def call(self, method, *arguments):
        return self.page.evaluate(
            "([method, args]) => playground[method](...args)", [method, list(arguments)]
        )

    def state(self):
        return self.call("state")

    def until(self, condition):
        """Wait for a JavaScript condition on the state, `s`."""
        self.page.evaluate(
            f"""async () => {{
                const deadline = Date.now() + 60000;
                for (let s = await playground.state(); !({condition}); s = await playground.state()) {{
                    if (Date.now() > deadline) throw new Error("timed out at step " + s.step);
                    await new Promise(resolve => setTimeout(resolve, 30));
                }}
            }}"""
        )

    def slot(self, name):
        return self.page.locator(f'[data-slot="{name}"]')

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def open_more_settings(self):
        """With all its groups."""
        self.button("More settings").click()
        self.slot("layers-opener").wait_for()
        for opener in self.page.locator(".extra h3 button:visible").all():
            opener.click()

    def drag(self, slider, share, release=True):
        """Drag the slider of this accessible name to a share of its length."""
        handle = self.page.get_by_role("slider", name=slider, exact=True)
        handle.scroll_into_view_if_needed()
        start = handle.bounding_box()
        track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]").bounding_box()
        middle = start["y"] + start["height"] / 2
        self.page.mouse.move(start["x"] + start["width"] / 2, middle)
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + share * track["width"], middle, steps=6)
        if release:
            self.page.mouse.up()

    def paints(self, plot):
        return self.page.evaluate(f"name => ({FIND_PLOT})(name)._render_count", plot)

    def marks(self, plot, index):
        """The columns of a plot's `index`th kind of mark, as BokehJS holds them."""
        return self.page.evaluate(
            f"""([name, index]) => Object.fromEntries(
                Object.entries(({FIND_PLOT})(name).model.renderers[index].data_source.data)
                    .map(([key, column]) => [key, [...column]]))""",
            [plot, index],
        )
