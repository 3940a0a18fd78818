import unicodedata


def searchable(text: str) -> str:
    """Text as it is compared in a search. SQLite's own comparison ignores case only in ASCII."""
    return unicodedata.normalize("NFKC", text).casefold()
