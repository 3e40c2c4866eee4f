"""setup.py compiles the rules. They must read text as their sources do, and never outlive an edit."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kgevent.text import compiled
from tests.text.test_event_records import random_texts

READ = """
import json, sys, dataclasses, kgevent, kgevent.text.events as events
found = kgevent.extract(json.load(sys.stdin))
print(json.dumps([type(events.events_of).__name__, [dataclasses.asdict(event) for event in found]]))
"""
ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(not compiled.is_in_use(), reason="the rules are not compiled")


def read(texts, folder=ROOT, **variables):
    options = {"input": json.dumps(texts), "env": os.environ | variables, "cwd": folder, "text": True}
    return json.loads(subprocess.check_output([sys.executable, "-c", READ], **options))


def test_compiled_rules_find_what_their_sources_find():
    lines = (ROOT / "examples/news.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [*(json.loads(line)["title"] for line in lines), *random_texts(300), "Norvale reports FFO/shr $0.78"]
    (kind, events), (plain_kind, plain_events) = read(texts), read(texts, **{compiled.INTERPRET: "1"})
    assert (kind, plain_kind) == ("builtin_function_or_method", "function")
    assert events == plain_events and len(events) > 100


def test_an_edited_rule_runs_in_place_of_the_compiled_one(tmp_path):
    shutil.copytree(ROOT / "kgevent", tmp_path / "kgevent")
    with (tmp_path / "kgevent/text/events.py").open("a", encoding="utf-8") as source:
        source.write("MOST_PAIRS = 1\n")
    kind, events = read(["Norvale sues Brightwell and Corvane"], tmp_path)
    assert (kind, [event["object"] for event in events]) == ("function", ["Brightwell"])
