"""Labels as people write them."""

import json
from collections.abc import Collection, Iterable

from emotions.errors import InputError
from emotions.expressions import EXPRESSIONS
from emotions.spreadsheets import plain_words

_OTHER_WORDS = {
    "neutral": ("neutrality", "calm", "resting", "normal"),
    "joy": ("happy", "happiness", "joyful", "smile", "smiles", "smiling"),
    "surprise": ("surprised", "astonished"),
    "sadness": ("sad", "unhappy"),
    "anger": ("angry",),
    "disgust": ("disgusted",),
    "fear": ("fearful", "afraid", "scared", "frightened"),
}
_MEANINGS = {word: label for label, words in _OTHER_WORDS.items() for word in (label, *words)}


def label_of(written: str, added: Collection[str] = ()) -> str | None:
    """The expression that a word stands for, among the seven and those `added`, or None."""
    words = plain_words(written)
    return _MEANINGS.get(words) or next((label for label in added if plain_words(label) == words), None)


def unknown_label(written: str, where: str, added: Iterable[str] = ()) -> InputError:
    shown = json.dumps(written[:80], ensure_ascii=False)  # in quotes, and on one line
    return InputError(f"The label {shown} {where} is unknown; use one of {', '.join((*EXPRESSIONS, *added))}.")
