"""Put conda-forge's build of gensim into this environment. PyPI has none for Python 3.14."""

import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

from kgevent.downloads import unpack_conda_package


def main() -> None:
    python = f"py{sys.version_info.major}{sys.version_info.minor}"
    with tempfile.TemporaryDirectory() as scratch:
        unpack_conda_package(f"gensim >=4.4 {python}*", Path(scratch), ["site-packages"], compiled=True)
        (packages,) = Path(scratch).glob("package/**/site-packages")
        shutil.copytree(packages, sysconfig.get_path("platlib"), dirs_exist_ok=True)


if __name__ == "__main__":
    main()
