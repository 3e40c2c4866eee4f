"""The two ways that a language resource arrives: a zip from its makers, or a conda-forge package."""

import asyncio
import os
import tarfile
import zipfile
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from kgevent.console import log, progress
from kgevent.stamps import sha256

CONDA_CHANNEL = "conda-forge"


def unpack_zip(url: str, folder: Path) -> None:
    with zipfile.ZipFile(_download(url, folder)) as archive:
        archive.extractall(folder)


def unpack_conda_package(spec: str, folder: Path, wanted: Collection[str], *, compiled: bool = False) -> None:
    """Unpack the newest package that matches `spec`, or at least its folders that are named in `wanted`."""
    from rattler.package_streaming import extract

    with ThreadPoolExecutor(1) as pool:  # a notebook's own thread already runs an event loop
        record = pool.submit(asyncio.run, _newest(spec, folder / "index", compiled)).result()
    log.info(f"Fetching {record.file_name} from {CONDA_CHANNEL} ({(record.size or 0) / 1e6:.0f} MB).")
    package = _download(record.url, folder)
    if bytes.fromhex(sha256(package)) != record.sha256:  # rattler's own download does not compare it
        raise OSError(f"{record.file_name} does not match its SHA-256")
    if package.suffix == ".conda":
        extract(package, folder / "package")
    else:
        _unpack_from_tar_bz2(package, folder / "package", wanted)


async def _newest(spec: str, cache: Path, compiled: bool) -> Any:
    from rattler import Gateway, Subdir

    platform = Subdir.current() if compiled else Subdir("noarch")
    found = await Gateway(cache_dir=cache).query([CONDA_CHANNEL], [platform], [spec], recursive=False)
    return max((record for records in found for record in records), key=lambda record: record.version)


def _download(url: str, folder: Path) -> Path:
    import requests

    folder.mkdir(parents=True, exist_ok=True)
    target = folder / url.rpartition("/")[2]
    with requests.get(url, stream=True, timeout=(5, 120)) as response:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0)) or None
        with target.open("wb") as stream, progress(f"Downloading {target.name}", size) as advance:
            for chunk in response.iter_content(1 << 18):
                advance(stream.write(chunk))
    return target


def _unpack_from_tar_bz2(package: Path, folder: Path, wanted: Collection[str]) -> None:
    """nltk_data is gigabytes of bzip2 around the two corpora that we use: decode in parallel, and write only those."""
    import indexed_bzip2

    with (
        indexed_bzip2.open(str(package), parallelization=os.cpu_count() or 1) as stream,
        tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 16) as archive,
        progress(f"Unpacking {package.name}", package.stat().st_size) as advance,
    ):
        done = 0
        for member in archive:
            if member.isfile() and any(f"/{name}/" in member.name for name in wanted):
                archive.extract(member, folder, filter="data")
            position = stream.tell_compressed() // 8  # it counts bits
            advance(position - done)
            done = position
