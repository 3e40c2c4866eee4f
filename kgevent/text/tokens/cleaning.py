"""Plain text from what feeds send: HTML, typographic marks, odd spaces and decomposed accents."""

import html
import re
import unicodedata
from bisect import bisect_right
from typing import Final

_SAME_LENGTH: Final = str.maketrans("\t\r\xa0\u2009\u202f\u3000‐‑−‘’ʼ“”„", "      ---'''\"\"\"")
_BLOCK_TAG: Final = r"</?(?:p|br|div|li|h\d|tr|td)\b[^<>]{0,500}>"
_INLINE_TAG: Final = r"</?(?:a|b|i|u|em|strong|span|font|sup|sub|img|ul|ol)\b[^<>]{0,500}>"
_REPLACED: Final = re.compile(
    rf"(?P<block>(?i:{_BLOCK_TAG}))"
    rf"|(?P<nothing>(?i:{_INLINE_TAG})"
    r"|[\ud800-\udfff\u200b-\u200f\u202a-\u202e\u2060\ufeff\xad])"
    r"|&(?:amp;)?(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});"
    r"|[^\W\d][\u0300-\u036f]{1,4}"
)


def words_at(text: str, start: int, end: int) -> str:
    """A stretch of the original text, without the tags that style it."""
    words = text[start:end]
    return re.sub(_INLINE_TAG, "", words, flags=re.IGNORECASE) if "<" in words else words


class CleanText:
    """`text` is the plain form. Offsets in it map back to the original."""

    def __init__(self, original: str) -> None:
        self.text = original
        self.is_shifted = False
        self._ends = [0]  # where each replacement ends in `text`
        self._shifts = [0]  # how far the original has run ahead by then
        self._removed_at: dict[int, int] = {}  # the shift before markup that left nothing behind
        if not (original.isascii() and original.isprintable()) or "<" in original or "&" in original:
            self.text = _REPLACED.sub(self._replace, original).translate(_SAME_LENGTH)
            self.is_shifted = len(self._ends) > 1

    def _replace(self, match: re.Match[str]) -> str:
        if match.lastgroup:
            plain = "\n\n" if match.lastgroup == "block" else ""
        else:
            plain = unicodedata.normalize("NFC", html.unescape(html.unescape(match[0])))
        end = match.start() - self._shifts[-1] + len(plain)
        if not plain:
            self._removed_at.setdefault(end, self._shifts[-1])
        self._ends.append(end)
        self._shifts.append(match.end() - end)
        return plain

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        end_shift = self._removed_at.get(end, self._shifts[bisect_right(self._ends, end) - 1])
        return start + self._shifts[bisect_right(self._ends, start) - 1], end + end_shift
