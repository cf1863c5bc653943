"""Turn text into the words that the vectors know."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'"))
_ENDINGS = {
    "n't": "not",
    "'ll": "will",
    "'re": "are",
    "'ve": "have",
    "'m": "am",
    # These two have several meanings each, so they keep vectors of their own.
    "'s": "'s",
    "'d": "'d",
}
_AUXILIARIES = "are could did do does had has have is should was were would"
# Reviewers often drop the apostrophe, and the negation matters too much to lose.
_NEGATED = {f"{verb}nt": verb for verb in _AUXILIARIES.split()} | {
    "ain't": "is",
    "aint": "is",
    "can't": "can",
    "cannot": "can",
    "cant": "can",
    "shan't": "shall",
    "won't": "will",
    "wont": "will",
}


def tokenize(text: str) -> list[str]:
    """Split `text` into lower-case words, without punctuation and with contractions spelled out.

    >>> tokenize("We didn't like it!")
    ['we', 'did', 'not', 'like', 'it']
    """
    if not isinstance(text, str):
        raise TypeError(f"tokenize takes one string, not {type(text).__name__}.")
    plain = unicodedata.normalize("NFC", text.lower().translate(_APOSTROPHES))
    return [token for word in _WORD.findall(plain) for token in _expand(word)]


def _expand(word: str) -> list[str]:
    endings: list[str] = []
    while "'" in word and word not in _NEGATED:
        ending = next((ending for ending in _ENDINGS if word.endswith(ending)), None)
        if ending is None:
            break
        endings.append(_ENDINGS[ending])
        word = word.removesuffix(ending)
    stem = [_NEGATED[word], "not"] if word in _NEGATED else [word]
    return [token for token in stem + endings[::-1] if token]
