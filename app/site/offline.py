"""The two files that let the site be installed and work with no network. Their names never change."""

import hashlib
import json
from collections.abc import Iterable

from .archives import Files

SERVICE_WORKER = "service-worker.js"
WEB_MANIFEST = "manifest.webmanifest"


def offline_files(script: bytes, page: bytes, assets: Iterable[str], icon: str) -> Files:
    # With the page's hash in it, any new build changes the script, which is how a browser learns of one.
    site = {"files": sorted(assets), "page": hashlib.sha256(page).hexdigest()}
    manifest = {
        "name": "Neural Network Playground",
        "short_name": "Playground",
        "start_url": "index.html",
        "scope": ".",
        "display": "standalone",
        "icons": [{"src": icon, "sizes": "512x512", "type": "image/png"}],
    }
    return {
        SERVICE_WORKER: f"self.SITE = {json.dumps(site)};\n".encode() + script,
        WEB_MANIFEST: json.dumps(manifest, indent=2).encode(),
    }
