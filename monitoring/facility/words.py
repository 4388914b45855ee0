import unicodedata


def key(text: str) -> str:
    """What is left of a name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
