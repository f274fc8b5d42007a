"""A student's ID, and the seed that follows from it."""

import unicodedata
from collections.abc import Mapping
from hashlib import sha256

from ..refusal import Refusal

MAX_ID = 100
SEED_KEYS = ("seed", "weight-seed")
STUDENT = "student"  # as the value of one of those in a lesson


def plain_id(typed: str) -> str:
    """Without letter case, spaces and unseen characters."""
    folded = unicodedata.normalize("NFKC", typed).casefold()
    return "".join(each for each in folded if unicodedata.category(each)[0] not in "CZ")


def checked_id(typed: str) -> str:
    if len(typed) > MAX_ID:
        raise Refusal(f"An ID can have up to {MAX_ID} characters.")
    return " ".join(typed.encode(errors="replace").decode().split()) if plain_id(typed) else ""


def seed_of(student_id: str) -> int:
    return int.from_bytes(sha256(plain_id(student_id).encode()).digest()[:4])


def seeded(scene: Mapping[str, str], seed: int = 1) -> dict[str, str]:
    """The settings as a link spells them."""
    return {**scene, **{key: str(seed) for key in SEED_KEYS if scene.get(key) == STUDENT}}
