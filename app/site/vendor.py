"""The scripts and fonts of other projects, in the form in which the site serves them."""

import base64
import re
import tempfile
from pathlib import Path

from .archives import Files, read_zip
from .cache import cached
from .errors import BuildError
from .scripts import bundle

FONTS = {
    "inter-latin.woff2": "inter/files/inter-latin-wght-normal.woff2",
    "inter-greek.woff2": "inter/files/inter-greek-wght-normal.woff2",
    "noto-sans-math.woff2": "noto-sans-math/files/noto-sans-math-latin-400-normal.woff2",
}

# Panel's own script holds a hundred models and needs Bokeh's tables. These are the ones that widgets use.
PANEL_MODELS = {
    "Button": "button",
    "CheckboxButtonGroup": "checkbox_button_group",
    "CustomSelect": "customselect",
    "TextInput": "text_input",
}

# Pyodide does without wasm-gc if it cannot compile these two small modules: see static/js/worker/wasm-gc.js.
UNLESS_AVOIDED = "{}globalThis.withoutWasmGc?new Uint8Array:"
# By file, each text and what takes its place, in which {} stands for the text.
PYODIDE_EDITS = {
    "pyodide.mjs": {"await WebAssembly.compile(": UNLESS_AVOIDED},
    "pyodide.asm.mjs": {
        "getWasmTrampolineModule(){return new WebAssembly.Module(": UNLESS_AVOIDED,
        # An extension can be put back at the address that it had: see static/js/worker/snapshot.js.
        "getMemory(metadata.memorySize+memAlign)": "flags.address??{}",
    },
}


def edited(path: Path, edits: dict[str, str]) -> bytes:
    script = path.read_bytes()
    for text, replacement in edits.items():
        if script.count(text.encode()) != 1:
            raise BuildError(f"{path.name} no longer holds {text!r} once: update the builder's edits to it.")
        script = script.replace(text.encode(), replacement.format(text).encode())
    return script


def pyodide_script(npm: Path, name: str) -> bytes:
    return edited(npm / "pyodide" / name, PYODIDE_EDITS[name])


def zstd_decoder(npm: Path) -> bytes:
    """The package's script would fetch this binary from a data: address, which a strict host forbids."""
    [binary] = re.findall(rb'const wasm = "([^"]+)"', (npm / "zstddec/dist/zstddec.mjs").read_bytes())
    return base64.b64decode(binary)


def panel_script(npm: Path, wheel: Path) -> bytes:
    lines = [f'import {{ {name} }} from "./models/{file}.js";' for name, file in PANEL_MODELS.items()]
    lines.append(f'Bokeh.require("base").register_models({{ {", ".join(PANEL_MODELS)} }});')
    entry = "\n".join(lines).encode()
    options = ["--format=iife", "--external:@bokehjs/*", "--target=es2021"]
    options += ["--banner:js=((require) => {", "--footer:js=})(Bokeh.require);"]

    def make(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            for name, content in read_zip(wheel, r"^panel/dist/lib/models/\w+\.js$").items():
                Path(scratch, "models").mkdir(exist_ok=True)
                Path(scratch, "models", Path(name).name).write_bytes(content)
            Path(scratch, "panel.js").write_bytes(entry)
            (folder / "panel.js").write_bytes(bundle(Path(scratch, "panel.js"), npm, *options))

    inputs = [wheel.name.encode(), npm.name.encode(), entry, *map(str.encode, options)]
    return (cached("panel", inputs, make) / "panel.js").read_bytes()


def third_party_assets(npm: Path, wheels: Path) -> Files:
    [bokeh], [panel] = wheels.glob("bokeh-*.whl"), wheels.glob("panel-*.whl")
    bokeh_js = read_zip(bokeh, r"^bokeh/server/static/js/bokeh(-widgets)?\.min\.js$")
    return {
        **{Path(name).name.replace(".min", ""): content for name, content in bokeh_js.items()},
        "panel.js": panel_script(npm, panel),
        "pyodide-loader.js": pyodide_script(npm, "pyodide.mjs"),
        "pyodide-glue.js": pyodide_script(npm, "pyodide.asm.mjs"),
        "zstd.bin": zstd_decoder(npm),
        **{name: (npm / file).read_bytes() for name, file in FONTS.items()},
    }
