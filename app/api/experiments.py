"""Putting experiments into the graph."""

import os
from collections.abc import Mapping
from dataclasses import replace as changed
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from annograph.api.base import Connected, Location, Several, several
from annograph.core.choices import Collapse, Scale, Statistic
from annograph.core.errors import InputError
from annograph.core.options import AddOptions
from annograph.core.progress import progress
from annograph.core.results import Outcome

if TYPE_CHECKING:
    from annograph.loader.experiments.background import Background
    from annograph.loader.experiments.read import Source


class Adding(Connected):
    def add(
        self,
        file: "Source",
        *,
        name: str | None = None,
        taxon: str | int | None = None,
        replace: bool = False,
        meta: Mapping[str, object] | None = None,
        contrast_meta: Location | pd.DataFrame | None = None,
        sheet: str | None = None,
        id_column: str | None = None,
        column: Several = None,
        split_by: str | None = None,
        flip: bool = False,
        missing: Several = None,
        background: "Background | None" = None,
        collapse: Collapse = "strongest",
        samples: Location | pd.DataFrame | None = None,
        group: str | None = None,
        control: str | None = None,
        within: str | None = None,
        block: str | None = None,
        contrast: Several = None,
        merge: Several = None,
        pool: Several = None,
        replicate: str | None = None,
        scale: Scale | None = None,
        statistic: Statistic | None = None,
    ) -> Outcome:
        """Store an experiment from a path, a Series, a DataFrame, an AnnData or a list of genes.

        The options from `sheet` to `collapse` are for a results table, and those from `samples` on
        for a sample matrix. The outcome says what was read and how the identifiers mapped.

        Single cells and technical replicates are summed by the sheet's column of donors, animals
        or samples, which `replicate` names where its header does not.
        """
        from annograph.loader.experiments.add import Addition, add_experiment
        from annograph.loader.experiments.meta import read_contrast_meta
        from annograph.loader.experiments.read import read_experiment

        options = AddOptions(
            sheet=sheet,
            id_column=id_column,
            columns=several(column),
            split_by=split_by,
            flip=flip,
            missing=several(missing),
            collapse=collapse,
            scale=scale,
            group=group,
            control=control,
            within=within,
            block=block,
            contrasts=several(contrast),
            merge=several(merge),
            pool=several(pool),
            replicate=replicate,
            statistic=statistic,
        )
        name, title = _names(file, name)
        with progress(f"Reading {title}"):
            experiment = read_experiment(
                file, options, samples=samples, background=background, name=name
            )
        if contrast_meta is not None:
            known = read_contrast_meta(contrast_meta, [c.name for c in experiment.contrasts])
            described = (
                changed(c, meta=c.meta | known.get(c.name, {})) for c in experiment.contrasts
            )
            experiment = changed(experiment, contrasts=tuple(described))
        texts = {key: str(value) for key, value in (meta or {}).items()}
        addition = Addition(experiment, name, title, str(taxon) if taxon else None, collapse, texts)
        return add_experiment(self._store, addition, may_replace=replace)


def _names(file: "Source", name: str | None) -> tuple[str, str]:
    """The experiment's name, and what to call its table in messages."""
    from annograph.loader.knowledge.origin import check_name, stem

    if isinstance(file, str | os.PathLike):
        title = Path(file).name
        name = name or stem(Path(title))
    elif name:
        title = f"the {type(file).__name__}"
    else:
        raise InputError(f"a {type(file).__name__} needs a name as an experiment. Give name=.")
    if "/" in check_name(name, "an experiment"):
        raise InputError("an experiment's name cannot hold a /, which starts a contrast's name.")
    return name, title
