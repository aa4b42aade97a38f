"""Which of the stored runs are shown, and how to repeat those that are outdated."""

import json
from collections.abc import Sequence

import pandas as pd

from annograph.analysis.registry import METHODS
from annograph.core.syntax import ShellSyntax, Syntax
from annograph.queries.runs import Run

_RESULT = ["experiment", "contrast", "method", "evidence", "classic"]


def on_default_evidence(run: Run) -> bool:
    return set(run["parameters"]["evidence"]) == set(METHODS[run["method"]].default_evidence)


def current_runs(runs: Sequence[Run], method: str) -> list[Run]:
    """List a method's current runs by contrast: on the default evidence first, classic last."""
    own = [run for run in runs if run["current"] and run["method"] == method]
    contrasts = dict.fromkeys((run["experiment"], run["contrast"]) for run in own)
    position = {contrast: number for number, contrast in enumerate(contrasts)}
    return sorted(
        own,
        key=lambda run: (
            position[run["experiment"], run["contrast"]],
            run["classic"],
            not on_default_evidence(run),
            run["evidence"],
        ),
    )


def outdated_runs(runs: Sequence[Run]) -> list[Run]:
    """List the newest run of each contrast, method and evidence that has only outdated ones."""
    asked = [run for run in runs if run["sequence"] and run["method"] in METHODS]
    asked.sort(key=lambda run: (run["current"], run["sequence"]))
    newest = {tuple(run[key] for key in _RESULT): run for run in asked}
    return [newest[key] for key in sorted(newest) if newest[key]["outdated"]]


def outdated_table(outdated: Sequence[Run]) -> pd.DataFrame:
    rows = [
        (*(run[key] for key in _RESULT), run["outdated"], repeat_command(run, ShellSyntax()))
        for run in outdated
    ]
    return pd.DataFrame(rows, columns=[*_RESULT, "changed", "command"])


def repeat_command(run: Run, syntax: Syntax) -> str:
    """Write the command that repeats a run, with the options that differ from the defaults."""
    method = METHODS[run["method"]]
    defaults = json.loads(method.options(evidence=method.default_evidence).as_json())
    changed = {
        k: value for k, value in run["parameters"].items() if value != defaults.get(k, value)
    }
    return syntax.command(method.name, [f"{run['experiment']}/{run['contrast']}"], changed)
