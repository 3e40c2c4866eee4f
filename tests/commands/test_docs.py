"""Every ```sh and ```python block of the docs runs, in a folder with the demo's files and its finished run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem)
def test_the_blocks_run(page, cli, run, monkeypatch):
    monkeypatch.chdir(shutil.copytree(run / "sample", run.parent, dirs_exist_ok=True))
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
            continue
        for line in filter(None, code.replace("\\\n", " ").splitlines()):
            program, *arguments = shlex.split(line, comments=True)
            assert program == "kgevent" and arguments[:2] != ["kb", "fetch"], "write other commands as indented text"
            assert any(cli(*arguments)), f"`{line}` says nothing"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
