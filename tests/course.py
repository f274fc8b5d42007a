"""A course site that embeds the playground from another site, in a real browser."""

from contextlib import contextmanager
from html import escape

from benchmarks.harness import serve
from tests.visit import Visit

PAGE = """<!doctype html><html lang="en"><title>Course</title><link rel="icon" href="data:,">
<script>
const heard = [];
addEventListener("message", ({ data, source }) => {
  heard.push({ ...data, frame: [...Array(length).keys()].find((index) => frames[index] === source) });
});
let count = 0;
self.ask = (frame, playground, ...args) => new Promise((resolve) => {
  const id = ++count;
  addEventListener("message", ({ data }) => data.id === id && resolve(data));
  setTimeout(() => resolve({ error: "no answer" }), 60000);
  frames[frame].postMessage({ playground, id, args }, "*");
});
</script><body style="margin:0">"""


def frame(url, attributes=""):
    return f'<iframe src="{escape(url)}" width="720" height="450" {attributes}></iframe>'


def other_site(url):
    """The same server under another name, which a browser takes for another site."""
    return url.replace("127.0.0.1", "localhost")


class Course(Visit):
    def ask(self, method, *arguments, frame=0):
        """The whole reply to a message."""
        return self.page.evaluate("args => ask(...args)", [frame, method, *arguments])

    def call(self, method, *arguments, frame=0):
        reply = self.ask(method, *arguments, frame=frame)
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def frame(self, index=0):
        return self.page.locator("iframe").nth(index).element_handle().content_frame()

    def ready(self, frame=0):
        announced = "n => heard.some(each => each.playground === 'ready' && each.frame === n)"
        self.page.wait_for_function(announced, arg=frame)
        return self

    def errors(self):
        """The problems, but for requests to the playground's own site."""
        return [problem for problem in self.problems if not problem.startswith("http://127.0.0.1:")]


@contextmanager
def course(browser, folder, body, **options):
    """Open a page with this body, written to `folder`."""
    (folder / "index.html").write_text(PAGE + body, encoding="utf-8")
    with serve(folder) as url:
        visit = Course(browser, other_site(url), **options)
        with visit.context:
            yield visit
