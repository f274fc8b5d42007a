"""Settings from links and files of an earlier version, with the meaning that they had then."""

from .schema import Settings


def from_version_1(settings: Settings) -> Settings:
    """There, `standardize=0` still standardised a numeric target."""
    if not settings.applies("standardize"):
        return settings
    if dict(settings.versus).get("standardize") is False:
        settings = settings.for_network(1, {"standardize": "target"})
    return settings if settings.standardize else settings.with_values({"standardize": "target"})
