"""Run the named sections, or all of them, on the public data in ANNOGRAPH_DATA."""

import os
import platform
import sys
import tempfile
from contextlib import closing
from importlib import import_module
from pathlib import Path

import psutil

from annograph.core.threads import cores
from benchmarks.speed.bench import Bench

SECTIONS = (
    *("targets", "compendium", "screen", "large", "memory", "site"),
    *("peers", "commands", "growth", "readers"),
)


def main():
    sections = sys.argv[1:] or SECTIONS
    if not set(sections) <= set(SECTIONS) or "ANNOGRAPH_DATA" not in os.environ:
        sys.exit(
            f"usage: ANNOGRAPH_DATA=FOLDER python -m benchmarks.speed [{'|'.join(SECTIONS)}]..."
        )
    data = Path(os.environ["ANNOGRAPH_DATA"]).resolve()
    gigabytes = psutil.virtual_memory().total / 2**30
    with tempfile.TemporaryDirectory() as folder, closing(Bench(data, Path(folder))) as bench:
        print(
            f"{cores()} cores ({platform.machine()}), {gigabytes:.0f} GB, "
            f"Python {platform.python_version()}. B = {bench.yardstick.seconds:.1f} s."
        )
        for section in sections:
            import_module(f"benchmarks.speed.{section}").run(bench)


if __name__ == "__main__":
    main()
