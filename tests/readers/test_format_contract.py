"""What holds for every news format."""

import gzip
import io

import pandas as pd
import pytest

from kgevent.errors import KgeventError
from kgevent.readers.formats import FORMATS
from kgevent.readers.news import NewsOptions, read_news
from kgevent.readers.tables import BadRow

TITLES = ["Łódź bans cars", "Norvale sues Corvane"]
TABLE = pd.DataFrame({"title": TITLES})
WORDS = [[f"{n}\t{word}\t_\t_\t_\t_\t0\troot\t_\t_\n" for n, word in enumerate(title.split(), 1)] for title in TITLES]
WORKBOOK = io.BytesIO()
TABLE.to_excel(WORKBOOK, index=False)
ITEMS = "".join(f"<item><title>{title}</title></item>" for title in TITLES)
SAMPLES = {
    "workbook": WORKBOOK.getvalue(),
    "feed": f'<rss version="2.0"><channel>{ITEMS}</channel></rss>'.encode(),
    "parquet": TABLE.to_parquet(),
    "conllu": "\n".join(map("".join, WORDS)).encode(),
    "json": TABLE.to_json(orient="records", lines=True).encode(),
    "table": TABLE.to_csv(index=False).encode(),
    "text": "\n".join(TITLES).encode(),
}


def titles(path, content, format=None):
    path.write_bytes(content)
    return [item.title for item in read_news(path, NewsOptions(format=format), "news") if not isinstance(item, BadRow)]


@pytest.mark.parametrize("format", FORMATS.built_in)
def test_a_file_is_known_by_its_suffix_or_content_or_by_name(tmp_path, format):
    for suffix in FORMATS[format].SUFFIXES:
        assert titles(tmp_path / f"news{suffix}", SAMPLES[format]) == TITLES
        assert titles(tmp_path / f"NEWS{suffix.upper()}.gz", gzip.compress(SAMPLES[format])) == TITLES
    assert (
        titles(tmp_path / "news", SAMPLES[format]) == titles(tmp_path / "news.csv", SAMPLES[format], format) == TITLES
    )


@pytest.mark.parametrize("format", list(FORMATS))
@pytest.mark.parametrize("content", [b"", b"\xff\x00" * 99])
def test_a_file_without_news_gives_none_or_a_message(tmp_path, format, content):
    try:
        assert titles(tmp_path / "news", content, format) == []
    except KgeventError as error:
        assert "news" in str(error)
