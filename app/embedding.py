"""The playground inside another page, or a notebook."""

from dataclasses import dataclass
from html import escape
from urllib.parse import parse_qsl, urlsplit

from .refusal import Refusal
from .settings.links import describe_left_out, read_link, write_link
from .settings.tf_links import is_tf_link

HEIGHTS = {"auto": 600, "compact": 450, "full": 800, "phone": 800, "projector": 800}


def iframe(url: str, layout: str = "auto", height: int | None = None) -> str:
    # data-external stops Quarto from copying the playground into a single-file page, where it cannot start.
    return (
        f'<iframe src="{escape(url)}" title="Neural Network Playground" width="100%" '
        f'height="{int(height or HEIGHTS[layout])}" style="border:0" allow="clipboard-write" '
        'data-external="1"></iframe>'
    )


@dataclass(frozen=True)
class Embed:
    """A notebook shows this as the playground; `str()` gives the HTML."""

    url: str
    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __str__(self) -> str:
        return self.html


def embed(url: str, *, height: int | None = None, **settings: object) -> Embed:
    """The playground that is served at `url`, set up by that link and by `settings`.

    Settings go by their link keys, with `_` for `-`. A bad one raises `ValueError` here, not in class.
    """
    if urlsplit(url).scheme not in ("", "http", "https"):
        raise Refusal("The address of a playground starts with https:// or http://, or is relative.")
    address, _, fragment = url.partition("#")
    base, notices = read_link(fragment)
    if notices and not is_tf_link(dict(parse_qsl(fragment, keep_blank_values=True))):
        raise Refusal(" ".join(notices))
    chosen = base.changed({key.replace("_", "-"): value for key, value in settings.items()})
    link = write_link(chosen)
    if link.left_out:
        raise Refusal(f"A link cannot carry {describe_left_out(link.left_out)}.")
    url = f"{address}#{link.fragment}"
    return Embed(url, iframe(url, chosen.layout, height))
