"""The package itself, made from the files of a built site. The page and the command line both use this."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

from ...data import mnist
from ...grammar import stem_of
from ...jobs import Job
from ...refusal import Refusal
from ...settings.datasets import IMAGE_SETS
from ..lesson import Lesson

_PAGE, _LAUNCH = "index.html", "launch.html"
_MANIFEST = re.compile(r'(?<=<script id="manifest" type="application/json">).*?(?=</script>)', re.DOTALL)
_ASSET = re.compile(r"assets/[\w-]+\.([0-9a-f]{12})\.\w+")
_REFUSED_ENDING = re.compile(r"(assets/[\w.-]+)\.(?:zip|dat|br)\b")  # by some course systems

_LAUNCH_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<p id="message" role="status" style="margin: 3em; font: 1rem system-ui">Loading the playground…</p>
<script id="contents" type="application/json">{contents}</script>
<script type="module">{script}</script>
</html>
"""
_IMS_MANIFEST = """<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="nn-playground-{name}" version="1"
  xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2" xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata><schema>ADL SCORM</schema><schemaversion>1.2</schemaversion></metadata>
  <organizations default="course">
    <organization identifier="course">
      <title>{title}</title>
      <item identifier="item" identifierref="playground"><title>{title}</title></item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="playground" type="webcontent" adlcp:scormtype="sco" href="{launch}">
{files}
    </resource>
  </resources>
</manifest>
"""


class Contents(NamedTuple):
    lessons: Sequence[Lesson]  # one, or all those of the site
    text: str = ""  # of the one lesson, if it is not the site's

    @property
    def title(self) -> str:
        return self.lessons[0].title if len(self.lessons) == 1 else "Neural Network Playground"

    @property
    def file_name(self) -> str:
        copy = "-for-students" if self.text and self.lessons[0].is_copy else ""
        return f"{stem_of(self.title.lower()) or 'lesson'}{copy}.scorm.zip"

    @property
    def caution(self) -> str:
        if all(lesson.is_copy for lesson in self.lessons):
            return "It holds no key and reports no score. Students hand in a file, which you grade."
        return (
            "It suits practice: the score is worked out in the student’s browser, from keys in the package."
        )


def make_package(contents: Contents, read: Callable[[str], Job[bytes]]) -> Job[bytes]:
    """`read` gives one of the site's files by its path. The job yields its progress."""
    page, manifest = _trimmed((yield from read(_PAGE)).decode(errors="replace"), contents)
    paths = sorted({*(found[0] for found in _ASSET.finditer(page)), *manifest["tables"], "licences.txt"})
    files: dict[str, bytes] = {}
    for done, path in enumerate(paths):
        yield done / len(paths)
        content = files[_REFUSED_ENDING.sub(r"\1.bin", path)] = yield from read(path)
        if (named := _ASSET.fullmatch(path)) and not sha256(content).hexdigest().startswith(named[1]):
            raise Refusal(f"The file {path} arrived damaged. Check the connection and try again.")
    files[_PAGE] = _REFUSED_ENDING.sub(r"\1.bin", page).encode()
    files[_LAUNCH] = _launch_page(contents, files[manifest["launcher"]].decode()).encode()
    files["imsmanifest.xml"] = _ims_manifest(contents, sorted(files)).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in sorted(files.items()):
            method = zipfile.ZIP_STORED if path.endswith(".bin") else zipfile.ZIP_DEFLATED
            archive.writestr(_member(path), content, method)
            yield 1.0
    return packed.getvalue()


def _member(path: str) -> zipfile.ZipInfo:
    """With no date, so that equal packages are equal bytes, and readable by whoever serves it."""
    member = zipfile.ZipInfo(path)
    member.create_system, member.external_attr = 3, 0o100644 << 16
    return member


def _trimmed(page: str, contents: Contents) -> tuple[str, dict[str, Any]]:
    """The page without what the package leaves out, and its list of Python's files."""
    found = _MANIFEST.search(page)
    if not found:
        raise Refusal(
            "The playground’s own page could not be downloaded. Check the connection and try again."
        )
    whole = json.loads(found[0])
    manifest, needed = whole["python"], set(_image_archives(contents.lessons))
    manifest["images"] = {name: file for name, file in manifest["images"].items() if name in needed}
    if contents.text:  # The site's lessons may include this one with its keys.
        manifest["extras"].pop("lessons", None)
    page = page[: found.start()] + _in_a_script(whole) + page[found.end() :]
    return re.sub(r'<link rel="manifest"[^>]*>', "", page), manifest


def _image_archives(lessons: Sequence[Lesson]) -> Iterator[str]:
    for step in (step for lesson in lessons for step in lesson.steps):
        if (settings := step.settings()).dataset in IMAGE_SETS:
            for name, archive in mnist.ARCHIVES.items():
                is_offered = archive.dataset == settings.dataset or "dataset" in step.offers
                has_size = name == mnist.archive_for(archive.dataset, settings.images)
                if is_offered and (has_size or "images" in step.offers):
                    yield name


def _in_a_script(value: object) -> str:
    return json.dumps(value).replace("<", "\\u003c")


def _launch_page(contents: Contents, script: str) -> str:
    """All is in the page itself, because a course system may send any other file with a wrong type."""
    lesson = contents.lessons[0].id if len(contents.lessons) == 1 else ""
    about = _in_a_script({"lesson": "" if contents.text else lesson, "text": contents.text})
    return _LAUNCH_PAGE.format(title=escape(contents.title), contents=about, script=script)


def _ims_manifest(contents: Contents, paths: Sequence[str]) -> str:
    title = "".join(filter(str.isprintable, contents.title))[:200]  # as the schema allows
    files = "\n".join(f'      <file href="{quote(path)}"/>' for path in paths)
    name = sha256(title.encode()).hexdigest()[:12]
    return _IMS_MANIFEST.format(name=name, title=escape(title), launch=_LAUNCH, files=files)
