import json

import pytest
from hypothesis import settings

from kgevent.cli.main import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys):
    """Run a command in this process -> (stdout, stderr). A user's mistake raises SystemExit with its message."""

    def run(*arguments):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            if stop.code:
                raise
        return capsys.readouterr()

    return run


@pytest.fixture
def write_news(tmp_path):
    """Write records, or bare titles, as a JSON Lines file."""

    def write(records, name="news.jsonl"):
        rows = [{"title": record} if isinstance(record, str) else record for record in records]
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return tmp_path / name

    return write
