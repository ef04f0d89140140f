"""A reader's name for any slug."""

from dashboard import data


def name(slug: object) -> str:
    """`nvidia` is "NVIDIA" and `scale_up` is "Scale-up". None is blank."""
    return "" if slug is None else data.labels()(str(slug))
