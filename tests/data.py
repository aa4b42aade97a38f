"""The folder of full public files, which `data.tsv` lists with their origins and checksums.

`python -m tests.data FOLDER` says which files are missing or differ, and where to get them.
"""

import csv
import hashlib
import sys
from pathlib import Path

import pytest
from xopen import xopen

with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as _file:
    MANIFEST = list(csv.DictReader(_file, delimiter="\t", quoting=csv.QUOTE_NONE))


class DataFolder:
    """Gives the path of a listed file or folder, and skips the test if that is incomplete.

    The files of the bundled example are always there, as `example/NAME`.
    """

    def __init__(self, root):
        self.root = root

    def __truediv__(self, name):
        if name.startswith("example/"):
            return Path(__file__).parents[1] / "app" / name
        listed = [row["path"] for row in MANIFEST if Path(row["path"]).is_relative_to(name)]
        assert listed, f"Add {name} to tests/data.tsv."
        if not self.root or not all((self.root / path).is_file() for path in listed):
            pytest.skip(f"needs {name} in ANNOGRAPH_DATA")
        return self.root / name


def problems(root):
    """Describe each file that is missing, or whose uncompressed content has another checksum."""
    for row in MANIFEST:
        path = root / row["path"]
        if path.is_file():
            with xopen(path, "rb") as file:
                if hashlib.sha256(file.read()).hexdigest() == row["sha256"]:
                    continue
        state = "differs" if path.is_file() else "is missing"
        yield f"{row['path']} {state}. Its origin is {row['origin']}. {row['conversion']}".strip()


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or None)
