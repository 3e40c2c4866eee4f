"""Language resources: found where the user has them, else downloaded once into the cache."""

import hashlib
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
from kgevent.stamps import sha256
from kgevent.store.atomic import atomic, remove, remove_abandoned

SPACY_MODEL_VERSION = "3.8.0"
SPACY_URL = "https://github.com/explosion/spacy-models/releases/download/{0}-{1}/{0}-{1}-py3-none-any.whl"
NLTK_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/{0}.zip"
NLTK_CORPORA = ("wordnet", "verbnet3")
CHECKSUMS = {
    "en_core_web_sm": "890956b863500171f6e435aeaeddc2f993c5d9763a3e2bbc679c255cd47b9f7c",
    "en_core_web_md": "0e454abe7901a47f13685d3930ad23e74073214563eae5445df387b932b32ccc",
    "wordnet": "17c543afc00e7d8a9c61821bc82cac3d5e27eb75d61b0a3051091c1f05ff732e",
    "verbnet3": "06347e42154c1c2e258235a6db4782fce85a6406e152a94cd6c46e1a7468c234",
}
# All that kgevent reads of them, or that spaCy would run.
_CHECKED = ("config.cfg", "tokenizer", "*/model", "vocab/vectors", "data.*", "index.*", "*.exc", "*.xml")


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
        with _downloaded(name, urls, f"spacy-model-{name} =={SPACY_MODEL_VERSION}", [name]) as folders:
            folders[name].rename(target)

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
        with _downloaded("WordNet and VerbNet", urls, "nltk_data", NLTK_CORPORA) as folders:
            (target / "corpora").mkdir(parents=True)
            for corpus, folder in folders.items():
                folder.rename(target / "corpora" / corpus)

    cached("nltk_data", download)
    return nltk.data.find(f"corpora/{name}")


@contextmanager
def _downloaded(what: str, urls: list[str], conda_spec: str, wanted: Collection[str]) -> Iterator[dict[str, Path]]:
    """Yield a scratch folder for each of `wanted`, from the makers' zips or, failing that, conda-forge's copy."""
    scratch = cache_folder() / f".download-{conda_spec.split()[0]}"
    remove(scratch)  # left by an interrupted download
    log.warning(f"Downloading {what} into {cache_folder()}; this happens once.")
    try:
        try:
            for url in urls:
                downloads.unpack_zip(url, scratch)
            folders = {name: _checked_folder(name, scratch) for name in wanted}
        except Exception as makers_error:
            remove(scratch)
            try:
                downloads.unpack_conda_package(conda_spec, scratch, wanted)
                folders = {name: _checked_folder(name, scratch) for name in wanted}
            except Exception as error:
                raise KgeventError(
                    f"Could not download {what} from its makers ({type(makers_error).__name__}) or from conda-forge "
                    f"({error}). Copy the cache folder of a machine that has it, and set KGEVENT_DATA to the copy."
                ) from error
        yield folders
    finally:
        remove(scratch)


def _checked_folder(name: str, unpacked: Path) -> Path:
    """The files are checked, and not their archive, so that one checksum serves both sources."""
    folder = min(unpacked.glob(f"**/{name}" if name in NLTK_CORPORA else f"**/{name}-{SPACY_MODEL_VERSION}"))
    if checksum(folder) != CHECKSUMS[name]:
        raise OSError(f"{name} does not match its SHA-256")
    return folder


def checksum(folder: Path) -> str:
    found = sorted((path.relative_to(folder).as_posix(), path) for kind in _CHECKED for path in folder.glob(kind))
    return hashlib.sha256("".join(f"{sha256(path)} {name}\n" for name, path in found).encode()).hexdigest()
