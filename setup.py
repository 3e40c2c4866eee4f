"""Compiles the rules of extraction with mypyc. Without a C compiler, they run as plain Python at half the speed."""

import os
import runpy
import sys
from pathlib import Path

from setuptools import Extension, setup

RULES = runpy.run_path("kgevent/text/compiled.py")
# None of kgevent's dependencies is installed yet.
MYPY_OPTIONS = ["--config-file=", "--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]


def compiled_rules() -> list[Extension]:
    from mypyc.build import mypycify

    for folder in (Path("."), *Path("build").glob("lib*")):
        for earlier in folder.glob("kgevent/text/rules_*__mypyc.*"):
            earlier.unlink()
    paths = [os.path.relpath(path) for path in RULES["SOURCES"].values()]
    try:
        extensions = mypycify([*MYPY_OPTIONS, *paths], opt_level="2", debug_level="0", group_name=RULES["GROUP"])
    except SystemExit:  # mypyc has printed why
        return []
    for extension in extensions:
        extension.optional = True
        if sys.platform == "linux":  # lets the rules call each other directly, and not through the loader's table
            extension.extra_compile_args += ["-fno-semantic-interposition", "-fno-plt"]
    return extensions


# pip also runs this file just to read the metadata.
builds = not {"bdist_wheel", "editable_wheel", "build_ext"}.isdisjoint(sys.argv)
setup(ext_modules=compiled_rules() if builds and not os.environ.get(RULES["INTERPRET"]) else [])
