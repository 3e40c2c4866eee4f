"""The two ways that a language resource arrives: a zip from its makers, or a conda-forge package."""

import asyncio
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kgevent.console import log, progress

CONDA_CHANNEL = "conda-forge"


def unpack_zip(url: str, folder: Path) -> None:
    import requests

    with requests.get(url, stream=True, timeout=(5, 60)) as response, tempfile.TemporaryFile() as archive:
        response.raise_for_status()
        with progress(url.rpartition("/")[2], int(response.headers.get("Content-Length", 0)) or None) as advance:
            for chunk in response.iter_content(1 << 16):
                advance(archive.write(chunk))
        zipfile.ZipFile(archive).extractall(folder)


def unpack_conda_package(spec: str, folder: Path) -> None:
    """Unpack the newest package that matches `spec`, checked against the channel's SHA-256."""
    # In a thread of its own, because a notebook's thread already runs an event loop.
    pool = ThreadPoolExecutor(1)
    download = pool.submit(asyncio.run, _unpack_conda_package(spec, folder))
    pool.shutdown(wait=False)
    with progress(f"{spec} (seconds)") as advance:  # rattler reports no byte counts
        while not download.done():
            time.sleep(1)
            advance(1)
    download.result()


async def _unpack_conda_package(spec: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway(cache_dir=folder / "index").query([CONDA_CHANNEL], ["noarch"], [spec], recursive=False)
    record = max((record for records in found for record in records), key=lambda record: record.version)
    log.info(f"Fetching {spec} from {CONDA_CHANNEL} ({(record.size or 0) / 1e6:.0f} MB).")
    sha256, _ = await download_and_extract(Client(), record.url, folder / "package", record.sha256)
    if sha256 != record.sha256:  # rattler returns the hash, and does not compare it
        raise OSError(f"{record.file_name} does not match its SHA-256")
