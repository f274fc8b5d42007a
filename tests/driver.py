"""Drives the real views on the host, with no browser, by the same messages that the page sends."""

import json
import re
import sys
from base64 import b64encode
from copy import copy
from functools import cache
from html import unescape
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec

import jinja2
from bokeh.events import ButtonClick
from panel.io.state import state as panel_state

from nn_playground.session.commands import display
from nn_playground.site import shell
from nn_playground.site.course import course_module, read_course
from nn_playground.site.images import provide_images
from nn_playground.site.paths import STATIC, VIEW_FOLDERS
from nn_playground.training.metrics import metrics_of
from nn_playground.ui.shell.page import Page
from tests.stand_in import Pool

provide_images()


@cache
def _built_in_module():
    return course_module(read_course())


def install_lessons(course=None):
    """What the worker does with the archive of lessons."""
    module = sys.modules["lesson_data"] = module_from_spec(ModuleSpec("lesson_data", None))
    exec(course_module(course) if course else _built_in_module(), vars(module))


@cache
def page_markup():
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader([STATIC, *VIEW_FOLDERS]), autoescape=True)
    return templates.get_template("body.html").render(**shell.context(), asset=str)


@cache
def slots():
    return {"page", *re.findall('data-slot="([^"]*)"', page_markup())}


class Driver:
    """Like the page, it fails on a slot or an event that does not exist, and keeps what autosave stores."""

    def __init__(self, link="", earlier=None, **arrival):
        self.page = Page()
        self.session, self.shown = self.page.session, self.page.frame.shown
        self.commands, self.files, self.saved, self.store, self.site_files = [], {}, None, {}, {}
        self.pool = Pool()
        self.written = set()  # the keys that other tabs have yet to hear of
        self.page.frame.assume_sent()
        self.page.on_run = lambda work: work()
        if earlier:
            self.saved, self.store, self.site_files = earlier.saved, earlier.store, earlier.site_files
            self.send("environment", vars(earlier.state.environment))
        self.send("start", {"link": link, "bookmark": self.saved, **arrival})
        while self.page.unanswered:
            self.frame()

    def new_tab(self, link=""):
        """In the same browser."""
        self.frame(rested=True)
        browser = copy(self)
        browser.saved = None
        return type(self)(link, browser)

    def reloaded(self):
        """A new page, given what this one had stored once it had come to rest."""
        self.frame(rested=True)
        return type(self)(self.last("address")[0], self)

    @property
    def state(self):
        return self.session.state

    @property
    def metrics(self):
        """Of the network that the inspector is on."""
        return metrics_of(self.state.run)

    def frame(self, *events, tick=False, rested=False):
        again, answers = self._one_frame(events, tick, rested)
        while answers:
            again, answers = self._one_frame(answers, False, False)
        return again

    def _one_frame(self, events, tick, rested):
        for name, *arguments in events:
            file = arguments[2][0] if name == "call" and arguments[1] == "load" else arguments
            if name in ("table:file", "files:run-file") or file is not arguments:
                self.files[file[0]] = file
        again = self.page.next_frame(events, tick, rested)
        sent = json.loads(self.page.frame.flush()[0])
        assert {slot for slot, *_ in sent["slots"]} <= slots()
        self.commands += sent["commands"]
        for name, *arguments in sent["commands"]:
            if name == "bookmark":
                self.saved = arguments[0]
            elif name == "store":
                self._write(*arguments)
        questions = [arguments for name, *arguments in sent["commands"] if name == "question"]
        return again, [("answer", number, self._answer(*question)) for number, *question in questions]

    def _write(self, texts, files):
        uploads = [self.files.get(file) if isinstance(file, str) else file for file in files]
        for key, value in ({f"file {file[0]}": file for file in uploads if file} | texts).items():
            self.store.pop(key, None) if value is None else self.store.update({key: value})
            self.written.add(key)

    def _answer(self, question, argument):
        if question == "sandbox":
            return self.pool.answer(argument)
        if question == "fetch":
            return install_lessons() or ""
        if question == "read":
            return self.stored(*argument)
        if question == "readFile":
            if file := self.store.get(f"file {argument}"):
                self.files[argument] = file
            return self.files.get(argument)
        return b64encode(self.site_files.get(argument, b"")).decode()

    def stored(self, *prefixes):
        return {key: text for key, text in self.store.items() if key.startswith(prefixes)}

    @property
    def kept_lessons(self):
        return {key.split()[-1]: json.loads(text) for key, text in self.stored("lesson ").items()}

    def send(self, *event):
        return self.frame(("gesture",), event)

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
        first = len(self.commands)
        self.send("call", 1, method, list(arguments), from_host)
        while self.page.unanswered:
            self.frame()
        [(_, _, result, error)] = [command for command in self.commands[first:] if command[0] == "reply"]
        if error:
            raise RuntimeError(error)
        for _, _, split, x, y in (command for command in self.commands[first:] if command[0] == "replyRows"):
            result[split]["x"] += x
            result[split]["y"] += y
        return result

    def last(self, name):
        """The arguments of the latest request of this name to the page."""
        return [arguments for command, *arguments in self.commands if command == name][-1]

    def reveal(self, *regions, size=(640, 200)):
        """As when a tab or a dialog comes on screen."""
        self.send("sizes", dict.fromkeys(regions, size))

    def select(self, **parts):
        self.send("run", lambda: self.session.do(display.select, **parts))

    def view(self, region):
        view = self.page.view(region)
        self.page.frame.finish_mounting()
        return view

    def model(self, slot):
        return self.page.frame.document.get_model_by_name(slot)

    def widget(self, slot):
        return panel_state._views[self.model(slot).ref["id"]][0]

    def enter(self, slot, *values):
        """Give a widget a value, as the user would. Several values are one drag."""
        self.frame(("gesture",))
        for value in values:
            self.frame(("run", lambda value=value: setattr(self.widget(slot), "value", value)))

    def click(self, slot):
        self.send(
            "run", lambda: self.page.frame.document.callbacks.trigger_event(ButtonClick(self.model(slot)))
        )

    def html(self, slot):
        assert slot in slots()
        return str(self.shown.get((slot, "html"), ""))

    def text(self, slot):
        """The words in a slot, with one space in place of each run of tags."""
        plain = self.shown.get((slot, "text"))
        return (
            plain
            if plain is not None
            else " ".join(unescape(re.sub("<[^>]*>", " ", self.html(slot))).split())
        )

    def visible(self, slot):
        assert slot in slots()
        return not self.shown.get((slot, "hidden"), False)


def numbers(text):
    """Every number in a text, as the page spells them."""
    found = re.findall(r"(?<![\w.])[−-]?\d[\d,]*\.?\d*(?:e[−-]?\d+)?", text)
    return [float(number.replace("−", "-").replace(",", "")) for number in found]
