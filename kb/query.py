"""A run's statements in an Oxigraph store on disk, which is built by the first query and kept for the next."""

from pathlib import Path

from pyoxigraph import Store

from kgevent.console import log
from kgevent.store import files
from kgevent.store.atomic import atomic, drop_earlier
from kgevent.store.run import Run


def run_store(run: Run) -> Store:
    """The run must be linked. Its store lies with its links, so it goes when they do."""
    folder = run.link_files.folder / f"sparql-{len(run.shards)}"
    if not folder.exists():
        with run.lock():
            _build(run, folder)
    with files.reading(folder):
        return Store.read_only(str(folder))


def _build(run: Run, folder: Path) -> None:
    from kgevent.kb.export import turtle_parts

    if folder.exists():  # another command built it meanwhile
        return
    drop_earlier(folder)
    log.info("Building the store for SPARQL. Later queries use it until the run changes.")
    with atomic(folder) as partial:
        store = Store(partial)
        with (partial / "run.ttl").open("wb") as stream:
            stream.writelines(turtle_parts(run))
        store.bulk_load(path=stream.name, lenient=True)  # its IRIs were checked as they were written
        Path(stream.name).unlink()
        store.flush()
        del store  # closes its files
