"""Which of the stored runs are shown, and how to repeat those that are outdated."""

import json
import shlex
from collections.abc import Sequence
from typing import Any

import pandas as pd

from annograph.api.methods import Method
from annograph.core.options import EvidenceOptions, GigaOptions, IgaOptions, KsdOptions

Run = dict[str, Any]

REPORTED = {
    "giga": Method("giga", GigaOptions()),
    "iga": Method("iga", IgaOptions()),
    "ksd": Method("ksd", KsdOptions()),
}
"""The methods that a report shows, with their default parameters."""
_RESULT = ["experiment", "contrast", "method", "evidence", "classic"]


def on_default_evidence(run: Run) -> bool:
    return set(run["parameters"]["evidence"]) == set(REPORTED[run["method"]].default_evidence)


def precedence(run: Run) -> tuple[bool, bool, str]:
    """A sort key that puts the default evidence first, and classic runs last."""
    return run["classic"], not on_default_evidence(run), run["evidence"]


def current_runs(runs: Sequence[Run], method: str) -> list[Run]:
    """A method's current runs, by contrast and then by `precedence`."""
    own = [run for run in runs if run["current"] and run["method"] == method]
    contrasts = dict.fromkeys((run["experiment"], run["contrast"]) for run in own)
    position = {contrast: number for number, contrast in enumerate(contrasts)}
    return sorted(own, key=lambda r: (position[r["experiment"], r["contrast"]], precedence(r)))


def outdated_results(runs: Sequence[Run]) -> pd.DataFrame:
    """The newest run of each contrast, method and evidence that has only outdated ones."""
    asked = [run for run in runs if run["sequence"] and run["method"] in REPORTED]
    asked.sort(key=lambda run: (run["current"], run["sequence"]))
    newest = {tuple(run[key] for key in _RESULT): run for run in asked}
    rows = [
        (*key, run["outdated"], _command(run)) for key, run in newest.items() if run["outdated"]
    ]
    return pd.DataFrame(sorted(rows), columns=[*_RESULT, "changed", "command"])


def _command(run: Run) -> str:
    """The command that repeats a run, with the options that differ from the defaults."""
    method = REPORTED[run["method"]]
    defaults = json.loads(method.parameters(EvidenceOptions(evidence=method.default_evidence)))
    words = ["annograph", method.name, f"{run['experiment']}/{run['contrast']}"]
    for key, value in run["parameters"].items():
        option = "--" + key.replace("_", "-")
        if value == defaults.get(key, value):
            continue
        if isinstance(value, bool):
            words.append(option)
        else:
            for item in value if isinstance(value, list) else [value]:
                words += [option, str(item)]
    return shlex.join(words)
