"""CoNLL-U files as news: one record per `# newdoc`, or per sentence before the first of those."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from kgevent.readers.formats.base import NewsFile, NewsFormat, Row
from kgevent.readers.sources import line_fault, read_lines
from kgevent.readers.tables import BadRow


class Conllu(NewsFormat):
    SUFFIXES = (".conllu",)
    IS_UTF8 = True

    def recognises(self, file: NewsFile) -> bool:
        return super().recognises(file) or any(line[:2] == "1\t" and line.count("\t") == 9 for line in file.head[:1])

    def records(self, file: NewsFile) -> Iterator[Row]:
        return _documents(file.path)


def _documents(path: Path) -> Iterator[Row]:
    start, in_document = 0, False
    sentences: list[list[str]] = []
    for blank, group in groupby(read_lines(path), key=lambda numbered: not numbered[1].strip()):
        if blank:
            continue
        numbered = list(group)
        lines = [line.rstrip("\n") for _, line in numbered]
        opens_document = any(line.startswith("# newdoc") for line in lines)
        if sentences and (opens_document or not in_document):
            yield start, _record(sentences)
            sentences = []
        in_document |= opens_document
        if bad := next((BadRow(number, fault, line) for number, line in numbered if (fault := _fault(line))), None):
            yield bad
        else:
            start = start if sentences else numbered[0][0]
            sentences.append(lines)
    if sentences:
        yield start, _record(sentences)


def _fault(line: str) -> str | None:
    if line.startswith("#") or re.fullmatch(r"\d+([.-]\d+)?(\t[^\t]*){5}\t(\d+|_)(\t[^\t]*){3}", line):
        return line_fault(line)
    return "not a CoNLL-U line of ten tab-separated columns; its sentence is left out"


def _comment(lines: list[str], key: str) -> str | None:
    return next((match[1] for line in lines if (match := re.match(rf"# *{key} *= *(.*)", line))), None)


def _record(sentences: list[list[str]]) -> dict[str, Any]:
    return {
        "id": _comment(sentences[0], "newdoc id") or _comment(sentences[0], "sent_id"),
        "title": "\n".join(_comment(lines, "text") or _text(lines) for lines in sentences),
        "conllu": "".join("\n".join(lines) + "\n\n" for lines in sentences),
    }


def _text(lines: list[str]) -> str:
    words = [line.split("\t") for line in lines if re.match(r"\d+\t", line)]
    return "".join(word[1] + ("" if "SpaceAfter=No" in word[9] else " ") for word in words).rstrip()
