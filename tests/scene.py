"""A run with an inspector tab open, and ways to read its numbers."""

import re

from tests.driver import Driver, numbers


class Scene:
    def __init__(self, link, region, steps=7):
        self.driver = driver = Driver(f"points=30&{link}")
        driver.reveal(region)
        driver.call("step", steps)
        self.layers, self.data = driver.call("state")["layers"], driver.call("data")
        self.x, self.y = self.data["train"]["x"], self.data["train"]["y"]

    def select(self, **parts):
        self.driver.select(**parts)


def row(html, heading):
    """The numbers in the first row of a table that has this heading."""
    return numbers(re.sub("<[^>]*>", " ", re.search(f'<th scope="row">{heading}</th>(.*?)</tr>', html)[1]))


def box(html, label):
    return numbers(re.search(f"<b>([^<]*)</b><small>{label}", html)[1])[0]
