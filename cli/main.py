"""The `kgevent` program: finds the command, and turns a user's mistake into one message."""

import logging
import os
import sys
from importlib import import_module
from io import TextIOWrapper

import typer

from kgevent import own_process
from kgevent.console import log
from kgevent.errors import KgeventError

# Each is a module here, whose `command` is a function or a Typer group.
COMMANDS = ("demo", "extract", "link", "kb", "events", "study", "embed", "similar", "train", "predict", "explain",
            "backtest", "report", "export", "status")  # fmt: skip


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Turn news into events, event vectors and explained stock predictions.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name in COMMANDS:
        command = import_module(f"kgevent.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:  # the process is ours
        own_process.claim()
        if isinstance(sys.stdout, TextIOWrapper):  # Windows would write a file or a pipe in its own code page
            sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    handler = logging.StreamHandler(sys.stderr)
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        build_app()(arguments, prog_name="kgevent")
    except KgeventError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        reason = os.strerror(error.errno) if error.errno else error
        sys.exit(f"Error: {place}{reason}. Nothing stored is lost: put that right and run the command again.")
    finally:
        log.removeHandler(handler)
