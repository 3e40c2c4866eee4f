"""Language resources: found where the user has them, else downloaded once into the cache."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from kgevent import downloads
from kgevent.console import log
from kgevent.errors import KgeventError
from kgevent.store.atomic import atomic, remove, remove_abandoned

SPACY_MODEL_VERSION = "3.8.0"
SPACY_URL = "https://github.com/explosion/spacy-models/releases/download/{0}-{1}/{0}-{1}-py3-none-any.whl"
NLTK_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/{0}.zip"
NLTK_CORPORA = ("wordnet", "verbnet3")


def cache_folder() -> Path:
    return user_cache_path("kgevent")


def chosen_folder() -> Path | None:
    chosen = os.environ.get("KGEVENT_DATA")
    return Path(chosen).expanduser().absolute() if chosen else None


def _folders() -> list[Path]:
    return [folder for folder in (chosen_folder(), cache_folder()) if folder]


def cached(name: str, build: Callable[[Path], object]) -> Path:
    """`name` in KGEVENT_DATA or the cache. If it is missing, `build(path)` makes it, once, whole or not at all.

    `name` holds a stamp of all that `build` depends on.
    """
    target = next((folder / name for folder in _folders() if (folder / name).exists()), cache_folder() / name)
    if not target.exists():
        cache_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder() / f".{name}.lock"):
            remove_abandoned(cache_folder(), "{}" + name)
            if not target.exists():  # another process may have built it while this one waited
                with atomic(target) as partial:
                    build(partial)
    return target


@cache
def spacy_model(name: str = "en_core_web_sm") -> Path:
    """The folder of a spaCy pipeline, for `spacy.load`."""
    installed = find_spec(name)
    packages = [folder / name for folder in _folders()]
    if installed and installed.origin:
        packages.insert(len(packages) - 1, Path(installed.origin).parent)
    for package in packages:
        for config in sorted(package.glob("**/config.cfg")):
            return config.parent

    def download(target: Path) -> None:
        urls = [SPACY_URL.format(name, SPACY_MODEL_VERSION)]
        with _downloaded(name, urls, f"spacy-model-{name} =={SPACY_MODEL_VERSION}", [name]) as unpacked:
            next(unpacked.glob(f"**/{name}-{SPACY_MODEL_VERSION}/config.cfg")).parent.rename(target)

    return cached(name, download)


@cache
def nltk_corpus(name: str) -> Any:
    """The root of one of `NLTK_CORPORA`, for its NLTK reader. Importing NLTK takes a second or two."""
    import nltk.data

    # NLTK refuses to read outside its search path.
    *chosen, cached_data = (str(folder / "nltk_data") for folder in _folders())
    nltk.data.path[:] = dict.fromkeys([*chosen, *nltk.data.path, cached_data])
    for place in (f"corpora/{name}", f"corpora/{name}.zip/{name}/"):
        try:
            return nltk.data.find(place)
        except LookupError:
            continue

    def download(target: Path) -> None:
        urls = [NLTK_URL.format(corpus) for corpus in NLTK_CORPORA]
        with _downloaded("WordNet and VerbNet", urls, "nltk_data", NLTK_CORPORA) as unpacked:
            (target / "corpora").mkdir(parents=True)
            for corpus in NLTK_CORPORA:
                found = [*unpacked.glob(corpus), *unpacked.glob(f"package/**/corpora/{corpus}")]
                found[0].rename(target / "corpora" / corpus)

    cached("nltk_data", download)
    return nltk.data.find(f"corpora/{name}")


@contextmanager
def _downloaded(what: str, urls: list[str], conda_spec: str, wanted: Collection[str]) -> Iterator[Path]:
    """Yield a scratch folder with the makers' zips unpacked or, failing that, conda-forge's copy."""
    scratch = cache_folder() / f".download-{conda_spec.split()[0]}"
    remove(scratch)  # left by an interrupted download
    log.warning(f"Downloading {what} into {cache_folder()}; this happens once.")
    try:
        try:
            for url in urls:
                downloads.unpack_zip(url, scratch)
        except Exception as makers_error:
            remove(scratch)
            try:
                downloads.unpack_conda_package(conda_spec, scratch, wanted)
            except Exception as error:
                raise KgeventError(
                    f"Could not download {what} from its makers ({type(makers_error).__name__}) or from conda-forge "
                    f"({error}). Copy the cache folder of a machine that has it, and set KGEVENT_DATA to the copy."
                ) from error
        yield scratch
    finally:
        remove(scratch)
