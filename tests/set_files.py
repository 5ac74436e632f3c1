"""Downloads the sets' own files, which many tests read: `python tests/set_files.py`.

Each file has a pinned checksum, and one that is already there is not asked for again.
"""

import os
from pathlib import Path

import yaml

from luciola._util.files import checksum, write
from luciola.datasets.catalogue import CATALOGUE, MAIN_SETS
from luciola.datasets.sources import uci
from luciola.datasets.sources.downloads import DOWNLOADER
from luciola.errors import exit_on_error

ROOT = Path(__file__).resolve().parents[1]
DOWNLOADED = ROOT / "data/downloads/for-tests"
COMPLETE = DOWNLOADED / "complete"


def pinned_files():
    """Yield each file's folder, address and checksum."""
    at_uci = os.environ.get("LUCIOLA_UCI_URL", uci.UCI)
    at_github = os.environ.get("LUCIOLA_GITHUB_URL", uci.GITHUB)
    for name, entry in CATALOGUE.items():
        folder = "uci" if name in MAIN_SETS else "clustering"
        if entry.github_copy:
            yield folder, f"{at_github}/{entry.github_copy}", entry.github_sha256
        else:
            for file, sha256 in entry.uci_files.items():
                yield folder, f"{at_uci}/{entry.uci_folder}/{file}", sha256
    for entry in yaml.safe_load((ROOT / "workflow/wider.yaml").read_bytes())["extra_datasets"]:
        if entry["file"].endswith("/cmc.arff"):  # the only one of these that a test reads
            yield "wider", entry["file"].replace(uci.GITHUB, at_github), entry["sha256"]


def download(folder, address, sha256):
    file = DOWNLOADED / folder / address.rpartition("/")[2]
    if not (file.is_file() and checksum(file) == sha256):
        print(address, flush=True)
        write(file, DOWNLOADER.get("address", address, lambda got: checksum(got) == sha256))


if __name__ == "__main__":
    with exit_on_error():
        for pinned in pinned_files():
            download(*pinned)
        write(COMPLETE, "")
