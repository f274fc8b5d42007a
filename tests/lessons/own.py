"""A small lesson of an instructor's own, and a student who does it."""

from base64 import b64decode, b64encode

from tests.driver import Driver

HOMEWORK = """---
format: 2
title: Homework 1
---

## AND by hand

```scene
settings: dataset=and-gate&hidden=&weights=2-1:1,1,-0.5&lr=0
goal: train-accuracy = 100%
```

A [bias](term:) moves the line.

### Predict

Which way?

- [x] Down
- [ ] Up

### Try

Make it AND.

## Small circles

```scene
settings: dataset=circles&hidden=8
controls: width, seed
goal: test-accuracy >= 95%
best: lowest parameters
```

### Try

Use few units.

## Wait

```scene
goal: step >= 5
```

### Try

Press Play.
"""
PIXEL = b64decode("R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw==")  # a GIF of one black pixel


def file(name, content):
    return ["", name, b64encode(content.encode() if isinstance(content, str) else content).decode()]


def dropped(text=HOMEWORK, *others, driver=None):
    driver = driver or Driver()
    driver.send("editor:files", file("homework.md", text), list(others))
    driver.settle()
    return driver


def train(driver, steps, **settings):
    driver.call("set", settings)
    driver.call("step", steps)
    driver.settle()


def did_the_homework(driver=None):
    driver = driver or dropped()
    driver.send("lesson:predict", "0")
    driver.call("set", {"weights": "2-1:1,1,-1.5"})
    driver.send("lesson:go", "1")
    train(driver, 300)
    driver.send("lesson:go", "2")
    train(driver, 5)
    return driver


def hand_in(driver, name="Ada"):
    """The text of the file."""
    driver.send("hand-in:open")
    driver.reveal("hand-in")
    driver.enter("hand-in-name", name)
    driver.send("hand-in:save")
    return driver.last("download")[2]


class Author(Driver):
    """With the editor's text box, which does what Python asks of it."""

    def __init__(self, link=""):
        self.box = ""
        super().__init__(link)
        self.reveal("editor")

    def use(self, *event):
        self.use_together(event)

    def use_together(self, *events):
        first = len(self.commands)
        self.frame(("gesture",), *events)
        self.settle()
        cursor = None
        for name, *change in self.commands[first:]:
            if name == "editor" and change[0] == "set":
                self.box = change[1]
            elif name == "editor" and change[0] == "insert":
                lines, at = self.box.splitlines(keepends=True), change[1] - 1
                self.box = "".join([*lines[:at], change[2], *lines[at:]])
                cursor = change[1] + change[2].startswith("\n")
        if cursor:
            self.type(self.box, cursor)

    def type(self, text, line=1):
        self.box = text
        self.use("editor:typed", text, line)
