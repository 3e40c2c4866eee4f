import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgevent.errors import KgeventError
from kgevent.readers.news import NewsOptions, read_news
from kgevent.readers.sources import MAX_RECORD
from kgevent.readers.tables import BadRow
from kgevent.records import Document

ROWS = [
    {"id": "a", "published": "2024-01-31", "title": 'Norvale, "the best", buys Brightwell', "tickers": "NRV,BWL"},
    {"id": "b", "published": "2024-02-01", "title": "Corvane cuts jobs", "tickers": "NA"},
]
EXPECTED = [Document(row["id"], row["published"], row["title"], tickers=row["tickers"].split(",")) for row in ROWS]
FRAME = pd.DataFrame(ROWS)
CSV = FRAME.to_csv(index=False)
JSONL = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_news(tmp_path / name, NewsOptions(**options), name))

    return read


def zipped(text):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("news.csv", text)
    return buffer.getvalue()


FORMS = {
    "plain.jsonl": JSONL,
    "lines.json": JSONL,
    "no-suffix": JSONL,
    "gzip-no-suffix": gzip.compress(CSV.encode()),
    "array.json": json.dumps(ROWS, indent=1),
    "array.jsonl": json.dumps(ROWS),
    "api.json": json.dumps({"status": "ok", "data": {"articles": ROWS}}),
    "api-with-title.json": json.dumps({"title": "My feed", "items": ROWS}),
    "by-column.json": FRAME.to_json(),
    "plain.csv": CSV,
    "CAPITALS.CSV": CSV.replace("id,published,title,tickers", "ID,Date,HEADLINE,Symbols"),
    "excel.csv": "\ufeffsep=;\r\nNews\r\n\r\n" + FRAME.to_csv(index=False, sep=";", lineterminator="\r\n") + ";;;\r\n",
    "tabs.txt": FRAME.to_csv(index=False, sep="\t"),
    "day-first.csv": CSV.replace("2024-01-31", "31/01/2024").replace("2024-02-01", "01/02/2024"),
    "month-first.csv": CSV.replace("2024-01-31", "1/31/24").replace("2024-02-01", "2/1/24"),
    "midnight.csv": CSV.replace("-31", "-31 00:00:00"),
    "news.parquet": FRAME.assign(published=pd.to_datetime(FRAME["published"])).to_parquet(),
    "news.jsonl.gz": gzip.compress(JSONL.encode()),
    "news.csv.bz2": bz2.compress(CSV.encode()),
    "news.csv.xz": lzma.compress(CSV.encode()),
    "news.csv.zip": zipped(CSV),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_documents(read, name):
    assert read(name, FORMS[name]) == EXPECTED


@pytest.mark.parametrize(
    ("written", "published"),
    [
        ("2024-03-01T16:05:00-05:00", "2024-03-01T21:05:00+00:00"),
        ("2024-03-01 16:05", "2024-03-01T21:05:00+00:00"),
        ("20240301T210500Z", "2024-03-01T21:05:00+00:00"),
        (1709327100, "2024-03-01T21:05:00+00:00"),
        (1709327100000, "2024-03-01T21:05:00+00:00"),
        ("Fri, 01 Mar 2024 21:05:00 GMT", "2024-03-01T21:05:00+00:00"),
        ("2 March 2024 00:05 GMT+3", "2024-03-01T21:05:00+00:00"),
        ("March 1, 2024 4:05 PM EST", "2024-03-01T21:05:00+00:00"),
        ("2024-11-03 01:30", "2024-11-03T06:30:00+00:00"),  # the later of the two
        ("1 Mar 2024", "2024-03-01"),
        ("2024/03/01", "2024-03-01"),
        (20240301, "2024-03-01"),
        (45352, "2024-03-01"),
    ],
)
def test_date_spellings(read, written, published):
    record = json.dumps({"title": "Norvale wins", "published": written})
    assert read("news.jsonl", record, timezone="America/New_York")[0].published == published


def test_date_and_time_in_two_columns(read):
    (document,) = read("news.csv", "Date,Time,Headline\n2024-03-01,16:05,Norvale wins\n", timezone="Europe/Paris")
    assert document.published == "2024-03-01T15:05:00+00:00"


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["01/02/2024", "03/04/2024"], "ambiguous; 01/02/2024 could be 2024-01-02 or 2024-02-01"),
        (["24-01-31"], "ambiguous"),
        (["31/01/2024", "01/31/2024"], "mix day and month order"),
        (["2024-01-02 09:30"], "line 2.*--timezone"),
        (["Jan 2 2024 09:30 CST"], "--timezone"),
    ],
)
def test_uncertain_times_are_refused(read, dates, message):
    with pytest.raises(KgeventError, match=message):
        read("news.csv", "date,title\n" + "".join(f"{date},Norvale wins\n" for date in dates))


def test_stated_date_order_and_columns(read):
    options = {"date_order": "dmy", "columns": {"title": "Zeile", "published": "Tag"}}
    (document,) = read("news.csv", "Tag;Zeile\n01.02.2024;Norvale wins\n", **options)
    assert (document.published, document.title) == ("2024-02-01", "Norvale wins")


def test_kaggle_wide_layout(read):
    documents = read("news.csv", "Date,Label,Top1,Top2,Top3\n2008-08-08,0,b'Norvale\\'s chief quits',Rates rise,\n")
    assert [(d.published, d.title) for d in documents] == [
        ("2008-08-08", "Norvale's chief quits"),
        ("2008-08-08", "Rates rise"),
    ]


def test_triples_plain_text_and_ticker_objects(read):
    assert read("a.csv", "actor,action,object\nNorvale,buys,Corvane\n")[0].triple == ["Norvale", "buys", "Corvane"]
    assert [d.title for d in read("b.txt", "Rates rise, again\n\nNorvale wins\n")] == [
        "Rates rise, again",
        "Norvale wins",
    ]
    record = {"title": "Rates rise", "ticker_sentiment": [{"ticker": "nrv"}, {"ticker": "NYSE: BWL"}]}
    assert read("c.json", json.dumps({"feed": [record]}))[0].tickers == ["NRV", "BWL"]


def test_conllu_documents(read):
    sentence = "1\tRates\trate\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\trose\trise\tVERB\tVBD\t_\t0\troot\t_\t_\n\n"
    documents = read("trees.conllu", f"# newdoc id = d1\n{sentence}{sentence}# newdoc id = d2\n{sentence}")
    assert [(d.id, d.title) for d in documents] == [("d1", "Rates rose\nRates rose"), ("d2", "Rates rose")]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"title": "cut', "not valid JSON"),
        (b"42", "not a JSON object"),
        (b'{"title": ""}', "no text"),
        (b'{"title": 5}', "not text"),
        (b'{"title": "x", "published": "March 2024"}', "not a date"),
        (b'{"title": "' + b"x" * 3 * MAX_RECORD + b'"}', "longer than the limit"),
        (b'{"title": "x", "more": ' + b"[" * 5000 + b"]" * 5000 + b"}", "depth"),
        (b"[" * 1000 + b"]" * 1000, "not a JSON object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_the_rest_are_read(read, line, reason):
    first, second = JSONL.encode().splitlines()
    before, bad, after = read("news.jsonl", b"\n".join([first, line, second]))
    assert [before, after] == EXPECTED
    assert bad.line == 2 and reason in bad.reason


def test_an_open_quote_swallows_no_rows(read):
    rows = read("news.csv", 'id,title\n1,"Norvale wins\n2,Rates rise\n3,Too,many\n4,"Two\nlines"\n')
    assert [row.line for row in rows if isinstance(row, BadRow)] == [2, 4]
    assert [row.title for row in rows if isinstance(row, Document)] == ["Rates rise", "Two\nlines"]
    assert read("news.tsv", 'id\ttitle\n1\t"No deal" says Norvale\n')[0].title == '"No deal" says Norvale'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("news.csv", "date,close\n2024-01-31,5\n", "no text column"),
        ("news.jsonl", '{"x": 1}\n{"x": 2}\n', "no text column among 'x'"),
        ("news.csv", CSV.encode("utf-16"), "not UTF-8"),
        ("news.jsonl.gz", gzip.compress(JSONL.encode())[:-20], "cut short"),
        ("news.parquet", b"PAR1 and no more", "not a whole Parquet file"),
        ("news.json", '[{"title": "x"},\n{"title"]', "line 2: not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_name_the_cause(read, name, content, message):
    with pytest.raises(KgeventError, match=message):
        read(name, content)


TITLES = st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('\n",;\t'), min_size=1)


@given(st.lists(TITLES.map(str.strip).filter(bool), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_any_titles_survive_a_delimited_file(tmp_path_factory, titles, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=separator).writerows([("id", "title"), *enumerate(titles)])
    assert [document.title for document in read_news(path, NewsOptions(), "any")] == titles


@given(
    st.binary(max_size=60),
    st.sampled_from(["", JSONL, CSV]),
    st.sampled_from([".csv", ".json", ".jsonl", ".conllu", ""]),
)
def test_any_bytes_give_rows_or_a_message(tmp_path_factory, noise, start, suffix):
    path = tmp_path_factory.getbasetemp() / f"noise{suffix}"
    path.write_bytes(start.encode() + noise)
    try:
        assert all(isinstance(row, Document | BadRow) for row in read_news(path, NewsOptions("UTC"), "noise"))
    except KgeventError as error:
        assert "noise" in str(error)
