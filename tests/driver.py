"""Drives the real views on the host, with no browser, by the same messages that the page sends."""

import json
import re
import sys
from html import unescape
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec

from bokeh.events import ButtonClick
from panel.io.state import state as panel_state

from nn_playground.site.lessons.course import course_module, read_course
from nn_playground.ui.page import Page


def install_lessons(course=None):
    """What the worker does with the archive of lessons."""
    module = sys.modules["lesson_data"] = module_from_spec(ModuleSpec("lesson_data", None))
    exec(course_module(course or read_course()), vars(module))


class Driver:
    def __init__(self, link=""):
        self.page = Page()
        self.session, self.stage = self.page.session, self.page.frame
        self.commands = []
        self.stage.assume_sent()
        self.send("link", link)

    def frame(self, *events, tick=False):
        again = self.page.next_frame(events, tick, rested=False)
        sent = json.loads(self.stage.flush()[0])
        self.commands += sent["commands"]
        if ["fetch", "lessons"] in sent["commands"]:
            install_lessons()
            return self.frame(("fetched", "lessons", ""))
        return again

    def send(self, *event):
        return self.frame(event)

    def tick(self, frames=1):
        for _ in range(frames):
            self.frame(tick=True)

    def settle(self):
        """Run frames until no job is left."""
        for _ in range(100_000):
            if self.frame(tick=True) != "soon":
                return
        raise AssertionError("The page never came to rest.")

    def call(self, method, *arguments, from_host=False):
        """A method of the page API. Raises RuntimeError with the reason if it is refused."""
        self.commands.clear()
        self.send("call", 1, method, list(arguments), from_host)
        while self.page.unanswered:
            self.frame()
        [(_, _, result, error)] = [command for command in self.commands if command[0] == "reply"]
        if error:
            raise RuntimeError(error)
        return result

    def reveal(self, *regions, size=(640, 200)):
        """As when a tab or a dialog comes on screen."""
        self.send("sizes", dict.fromkeys(regions, size))

    def view(self, region):
        return self.page.view(region)

    def model(self, slot):
        return self.stage.document.get_model_by_name(slot)

    def widget(self, slot):
        return panel_state._views[self.model(slot).ref["id"]][0]

    def enter(self, slot, value):
        """Give a widget a value, as the user would."""
        self.stage.on("enter", lambda: setattr(self.widget(slot), "value", value))
        self.send("enter")

    def click(self, slot):
        self.stage.on(
            "enter", lambda: self.stage.document.callbacks.trigger_event(ButtonClick(self.model(slot)))
        )
        self.send("enter")

    def html(self, slot):
        return str(self.stage.shown.get((slot, "html"), ""))

    def text(self, slot):
        """The words in a slot, with one space in place of each run of tags."""
        plain = self.stage.shown.get((slot, "text"))
        return (
            plain
            if plain is not None
            else " ".join(unescape(re.sub("<[^>]*>", " ", self.html(slot))).split())
        )

    def visible(self, slot):
        return not self.stage.shown.get((slot, "hidden"), False)


def numbers(text):
    """Every number in a text, as the page spells them."""
    found = re.findall(r"(?<![\w.])[−-]?\d[\d,]*\.?\d*(?:e[−-]?\d+)?", text)
    return [float(number.replace("−", "-").replace(",", "")) for number in found]
