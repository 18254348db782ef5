"""The words of a text, as search sees them. Letter case and character width do not count."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

_LONGEST_WORD = 64
# Chinese, Japanese, Korean and Thai, which are searched without regard to spaces.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
_LETTER = rf"[^\W_{_UNSPACED}]"
# Left to `re` to compile when first used: these ranges take 15 ms, which an approval need not pay.
_WORD = rf"[{_UNSPACED}]+|\d+(?:,\d{{3}})*(?:\.\d+)?(?!{_LETTER})|{_LETTER}+"


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def words_in(text: str) -> list[str]:
    """A run of Chinese characters is one word. A number is the same word however it is written: 1,200.50 is 1200.5."""
    found = (word.replace(",", "") for word in re.findall(_WORD, folded(text)))
    return [word.rstrip("0").rstrip(".") if "." in word else word for word in found]


def is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(f"[{_UNSPACED}]", word) is not None


def has_all(texts: Iterable[str], wanted: Iterable[str]) -> bool:
    """Return whether the texts hold each wanted word. A Chinese word may be any part of a run."""
    held = {word for text in texts for word in words_in(text)}
    return all(word in held or (is_unspaced(word) and any(word in run for run in held)) for word in wanted)


def terms_of(word: str) -> list[str]:
    """Return what a word is looked up by: itself, or each pair of neighbouring Chinese characters."""
    return ["".join(pair) for pair in pairwise(word)] or [word] if is_unspaced(word) else [word[:_LONGEST_WORD]]


def terms_in(text: str) -> set[str]:
    """Return what a text is listed under. Every Chinese character begins one of these terms, the last of a run too."""
    found = words_in(text)
    return {term for word in found for term in terms_of(word)} | {word[-1] for word in found if is_unspaced(word)}
