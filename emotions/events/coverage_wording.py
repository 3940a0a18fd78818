"""Coverage in words."""

from dataclasses import asdict
from typing import Any

from emotions.events.coverage import IGNORED, NOBODY, NOT_FOUND, TOO_BRIEF, TOO_DARK, TOO_FEW, Coverage

_CAUSES = {
    TOO_DARK: "the picture was too dark",
    TOO_FEW: "there were too few readable people together",
    TOO_BRIEF: "a group was readable only for moments",
    IGNORED: "the faces were in ignored zones",
    NOT_FOUND: "no face was found, so anyone in view was too small, turned away or hidden",
    NOBODY: "no face was found and nothing moved, so probably nobody was in view",
}
_ADVICE = {
    "too small": "Zoom in, move the camera closer or record at a higher resolution, until faces are 40 pixels wide.",
    "blurred": "Focus the camera, clean its lens, or give it a faster shutter or a higher bit rate.",
    "turned away": "Mount the camera nearer to eye level, facing the way that people look or walk.",
    "out of frame": "Aim the camera so that people's heads are well inside the picture.",
    "covered": "Masks, scarves and dark glasses hide an expression. Aim the camera where people take them off.",
    TOO_DARK: "Add light, or turn on the camera's infrared.",
    TOO_FEW: "Aim the camera where people gather, lower the group size, or raise the reach.",
    TOO_BRIEF: "Aim the camera where people stand or wait, so that they stay in view for some seconds.",
    IGNORED: "Make the zones to ignore smaller.",
    NOT_FOUND: "If people do come here, bring the camera closer and nearer to eye level, facing them.",
    NOBODY: "Look again once people have been in view.",
}


def sentence_on(coverage: Coverage) -> str:
    cause = _CAUSES.get(coverage.reason or "", f"the faces were {coverage.reason}")
    if coverage.level == "none":
        mostly = "for the most part " if coverage.faces and coverage.reason in (NOT_FOUND, NOBODY) else ""
        return f"No group could be read: {mostly}{cause}."
    share = f"{coverage.group:.0%}" if coverage.group >= 0.01 else "under 1%"
    if coverage.level == "partial":
        return f"A group could be read for only {share} of the time. For much of the rest, {cause}."
    return f"A group could be read for {share} of the time."


def advice_on(coverage: Coverage) -> str | None:
    return coverage.reason and _ADVICE[coverage.reason]


def described(coverage: Coverage) -> dict[str, Any]:
    """As the result document and the API give it."""
    return {**asdict(coverage), "sentence": sentence_on(coverage)}
