"""Adding experiments to the graph."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from annograph.api.matrix import trim_cache
from annograph.core.errors import InputError
from annograph.core.monitor import parameter, progress
from annograph.core.options import AddOptions
from annograph.core.results import Outcome
from annograph.core.text import count
from annograph.loader.experiments.add import Addition, add_experiments
from annograph.loader.experiments.meta import checked_meta, read_contrast_meta
from annograph.loader.experiments.preview import preview
from annograph.loader.experiments.read import ExperimentInput, read_experiment
from annograph.loader.experiments.samples.read import draft_sheet
from annograph.loader.experiments.unstored import unstored_contrasts
from annograph.loader.knowledge.origin import check_name, stem
from annograph.loader.tables.dialect import Dialect
from annograph.queries.experiment_reader import UnstoredContrast
from annograph.store.client.store import Store


def add(store: Store, files: Sequence[ExperimentInput], options: AddOptions) -> list[Outcome]:
    """Read experiments and store them, all or none. Or only preview them, or draft a sheet."""
    for name in ("name", "draft_samples") if len(files) > 1 else ():
        if getattr(options, name) is not None:
            raise InputError(f"{parameter(name)} is for one table. Add the files one at a time.")
    if options.draft_samples is not None:
        return [_write_draft(files[0], options, Path(options.draft_samples))]
    names = Counter(_names(file, options.name)[0] for file in files)
    if repeated := [name for name, times in names.items() if times > 1]:
        raise InputError(
            f"several of these files would be named {repeated[0]}. Add those one at a time, each "
            f"with its own {parameter('name')}."
        )
    if options.dry_run:
        return [store.read(partial(preview, addition=_read(file, options))) for file in files]
    outcomes = add_experiments(
        store, (_read(f, options) for f in files), may_replace=options.replace
    )
    if any(outcome.status == "replaced" for outcome in outcomes):
        trim_cache(store)
    return outcomes


def unstored(store: Store, file: ExperimentInput, options: AddOptions) -> list[UnstoredContrast]:
    """Read an experiment and map it to genes, as `add` does, but only in memory."""
    return store.read(partial(unstored_contrasts, addition=_read(file, options)))


def _read(file: ExperimentInput, options: AddOptions) -> Addition:
    name, title = _names(file, options.name)
    with progress(f"Reading {title}"):
        experiment = read_experiment(
            file, options, samples=options.samples, background=options.background, name=name
        )
    if options.contrast_meta is not None:
        known = read_contrast_meta(options.contrast_meta, [c.name for c in experiment.contrasts])
        described = (replace(c, meta=c.meta | known.get(c.name, {})) for c in experiment.contrasts)
        experiment = replace(experiment, contrasts=tuple(described))
    meta = dict(checked_meta(*pair) for pair in (options.meta or {}).items())
    return Addition(experiment, name, title, options.taxon or None, options.collapse, meta)


def _write_draft(file: ExperimentInput, options: AddOptions, out: Path) -> Outcome:
    from annograph.report.tables import check_output, write_table

    if options.dry_run:
        raise InputError(
            f"{parameter('draft_samples')} writes a file. Leave out {parameter('dry_run')}."
        )
    check_output(out)
    if out.expanduser().exists():
        # It may be the matrix itself, or a sheet that someone has filled in.
        raise InputError(f"{out} exists already. Delete it, or name another file for the draft.")
    sheet = draft_sheet(file, options.sheet, Dialect.of(options))
    write_table(sheet, out)
    advice = f"Check its {count(len(sheet), 'row')}, and then give it as {parameter('samples')}."
    return Outcome(str(out), "drafted", [advice])


def _names(file: ExperimentInput, name: str | None) -> tuple[str, str]:
    """Return the experiment's name, and what messages call its table."""
    if isinstance(file, str | os.PathLike):
        title = Path(file).name
        name = name or stem(Path(title))
    elif name:
        title = f"the {type(file).__name__}"
    else:
        raise InputError(
            f"a {type(file).__name__} needs a name as an experiment. Give {parameter('name')}."
        )
    if "/" in check_name(name, "an experiment"):
        raise InputError("an experiment's name cannot hold a /, which starts a contrast's name.")
    return name, title
