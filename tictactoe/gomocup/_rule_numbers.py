"""The number in `INFO rule`, which is a mask of bits."""

from __future__ import annotations

from ._refusal import Refusal

NUMBERS = {"freestyle": 0, "exact": 1, "renju": 4}
UNSUPPORTED = {2: "a continuous game", 8: "caro"}


def rule_of(mask: int) -> str:
    """Renju has its own word on long runs, so beside it the bit for exactly five adds nothing."""
    if mask & ~sum(NUMBERS.values()):
        asked = " and ".join(name for bit, name in UNSUPPORTED.items() if mask > 0 and mask & bit)
        raise Refusal(
            f"rule {mask}{f' ({asked})' if asked else ''} is not supported: "
            "only freestyle (0), exactly five (1) and renju (4) are"
        )
    return "renju" if mask & NUMBERS["renju"] else "exact" if mask else "freestyle"
