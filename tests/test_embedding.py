"""`nn_playground.embed`. That its HTML works in a page is tested in browser/test_hosts.py."""

from html.parser import HTMLParser

import pytest

from nn_playground import embed
from nn_playground.settings.links import read_link

SITE = "https://example.org/playground/"


def elements(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda name, attributes: found.append((name, dict(attributes)))
    parser.feed(html)
    return found


def test_a_notebook_gets_one_titled_frame_with_the_settings():
    shown = embed(f"{SITE}#dataset=xor&seed=4", seed=5, hidden=[4, 2], test_points=False, hide=["lr"])
    [(name, attributes)] = elements(shown._repr_html_())
    assert name == "iframe" and attributes["title"] and attributes["src"] == shown.url
    assert attributes["data-external"] == "1"
    assert str(shown) == shown._repr_html_() and shown.url.startswith(f"{SITE}#v=2&")
    settings, notices = read_link(shown.url)
    assert (settings.dataset, settings.seed, settings.hidden, settings.hide) == ("xor", 5, (4, 2), ("lr",))
    assert not settings.test_points and not notices


@pytest.mark.parametrize(("options", "height"), [({"layout": "compact"}, "450"), ({"height": 333}, "333")])
def test_the_height_follows_the_layout_unless_given(options, height):
    assert elements(str(embed("playground/", **options)))[0][1]["height"] == height


def test_markup_in_the_address_stays_in_the_address():
    address = f'{SITE}"><script>alert(1)</script>'
    [(_, attributes)] = elements(str(embed(address)))
    assert attributes["src"].startswith(address)


def test_a_tensorflow_playground_fragment_is_translated():
    assert read_link(embed(f"{SITE}#networkShape=4,2&dataset=xor").url).settings.hidden == (4, 2)


@pytest.mark.parametrize(
    ("url", "settings", "reason"),
    [
        ("javascript:alert(1)", {}, "starts with https://"),
        (" JavaScript:alert(1)", {}, "starts with https://"),
        (SITE, {"activation": "cosine"}, "activation: “cosine”"),
        (SITE, {"colour": "red"}, "no setting called “colour”"),
        (f"{SITE}#lr=fast", {}, "lr: “fast”"),
        (SITE, {"dataset": "table"}, "cannot carry a loaded table"),
        (SITE, {"hidden": [64, 64], "weights": "2-64-64-1:" + ",".join(["0.5"] * 4417)}, "hand-set weights"),
    ],
)
def test_a_mistake_is_raised_at_once(url, settings, reason):
    with pytest.raises(ValueError, match=reason):
        embed(url, **settings)
