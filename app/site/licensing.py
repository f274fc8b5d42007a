"""Gather the licence of everything that the site ships."""

import json
from importlib.metadata import distributions
from pathlib import Path

from .archives import read_zip
from .errors import BuildError
from .paths import BUILDER

IN_WHEEL = r"\.dist-info/(licenses/|LICEN[CS]E)"
BILL_OF_MATERIALS = r"\.dist-info/sboms/.*\.cyclonedx\.json$"
FROM_NPM = {
    "Inter (the font)": "inter/LICENSE",
    "Noto Sans Math (the font of formulas)": "noto-sans-math/LICENSE",
    "idb-keyval": "idb-keyval/LICENCE",
    "morphdom": "morphdom/LICENSE",
    "Temml": "temml/LICENSE",
    "zstddec and Zstandard": "zstddec/LICENSE",
}
IN_EDITOR = ("@codemirror/*", "@lezer/*", "@marijn/*", "crelt", "style-mod", "w3c-keyname")
RULE = "=" * 79


def own_licence() -> str:
    # A checkout also has an .egg-info, which holds no licence.
    texts = (found.read_text("licenses/LICENSE") for found in distributions(name="nn-playground"))
    return next(text for text in texts if text)


def components(bill_of_materials: bytes) -> str:
    """A line for each library, with its licence and its authors."""
    lines = (
        f"{each['name']} ({each['licenses'][0]['expression']}): © {each.get('author') or 'its authors'}"
        for each in json.loads(bill_of_materials)["components"]
    )
    return "\n".join(lines)


def licence_text(npm: Path, wheels: Path) -> str:
    sections = {"Neural Network Playground": own_licence()}
    # The licences that no download carries. The first line of each file is its title.
    for path in sorted((BUILDER / "licences").glob("*.txt")):
        title, _, text = path.read_text(encoding="utf-8").partition("\n")
        sections[title] = text
    for title, name in FROM_NPM.items():
        sections[title] = (npm / name).read_text(encoding="utf-8")
    for folder in sorted(found for pattern in IN_EDITOR for found in npm.glob(pattern)):
        title = f"CodeMirror: {folder.relative_to(npm).as_posix()}"
        sections[title] = (folder / "LICENSE").read_text(encoding="utf-8")
    for wheel in sorted(wheels.glob("*.whl")):
        package = " ".join(wheel.name.split("-")[:2])
        licences = read_zip(wheel, IN_WHEEL)
        if not licences and package not in sections:
            raise BuildError(f"{wheel.name} carries no licence, so it cannot be shipped.")
        for name, content in licences.items():
            sections[f"{package}: {name.partition('.dist-info/')[2]}"] = content.decode()
        for content in read_zip(wheel, BILL_OF_MATERIALS).values():
            sections[f"{package}: the libraries that it is built from"] = components(content)
    return "\n".join(f"{RULE}\n{title}\n{RULE}\n\n{text.strip()}\n" for title, text in sections.items())
