"""Questions across stored contrasts."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from annograph.analysis.labelling import Labelling
from annograph.api.analyses import Analyses, evidence_options
from annograph.api.base import Several, Where, several
from annograph.api.methods import Method
from annograph.api.snapshot import Snapshot, until_current
from annograph.api.views import comparable_results
from annograph.core.arrays import Floats
from annograph.core.batches import batches
from annograph.core.choices import Directions, Kernel
from annograph.core.errors import InputError, listing, unknown_name
from annograph.core.options import (
    GigaOptions,
    KsdOptions,
    SimilarOptions,
    ValidateOptions,
)
from annograph.core.organisms import organism_name
from annograph.core.progress import progress
from annograph.queries.experiments import StoredContrast, contrast_keys

_GIGA, _KSD = Method("giga", GigaOptions()), Method("ksd", KsdOptions())


def one_organism(contrasts: Sequence[StoredContrast]) -> str:
    taxa = list(dict.fromkeys(contrast.taxon for contrast in contrasts))
    if len(taxa) > 1:
        names = listing(map(organism_name, taxa))
        raise InputError(
            f"these contrasts are of several organisms ({names}). Select those of one."
        )
    return taxa[0]


class Compendium(Analyses):
    def compare(
        self,
        *selectors: str,
        where: Where = None,
        of: Literal["modules", "themes", "terms"] = "modules",
        evidence: Several = None,
    ) -> pd.DataFrame:
        """Modules, themes or terms by contrast, as signed -log10 p.

        All columns rest on the same evidence and parameters. Missing runs are computed, and
        displace nobody's results.
        """
        from annograph.analysis.across.compare import compare

        if of not in (kinds := ("modules", "themes", "terms")):
            raise unknown_name("kind of result", of, kinds)
        method: Literal["giga", "iga"] = "giga" if of == "modules" else "iga"

        def work() -> pd.DataFrame:
            contrasts = self._select(selectors, where)
            one_organism(contrasts)
            table = comparable_results(self._store, method, contrasts, several(evidence))
            return compare(table, contrast_keys(contrasts), of)

        return until_current(work)

    def similar(
        self,
        contrast: str,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        top: int = 10,
        opposite: bool = False,
        remove_shared: int = 0,
    ) -> pd.DataFrame:
        """The stored contrasts most like one, with the genes and evidence that say why.

        `selectors` and `where` narrow the contrasts to search.
        """
        from annograph.analysis.across.similar import similar

        options = SimilarOptions(top=top, opposite=opposite, remove_shared=remove_shared)

        def work() -> pd.DataFrame:
            query, *more = self._select([contrast])
            if more:
                raise InputError(f"{contrast} has several contrasts. Name one, such as {query}.")
            others = [
                other
                for other in self._select(selectors, where)
                if (other.taxon, other.signed) == (query.taxon, query.signed)
                and other.node != query.node
            ]
            export = evidence_options(evidence, None)
            snapshot = Snapshot(self._store, query.taxon, export, _GIGA.default_evidence, [query])
            contrasts = [query, *others]
            values = _values(snapshot, contrasts)
            return similar(values, contrast_keys(contrasts), 0, snapshot.evidence, options)

        return until_current(work)

    def signature(
        self,
        *,
        of: Several,
        against: Several = None,
        top: int = 100,
        evidence: Several = None,
        classic: bool = False,
        kernel: Kernel = "walk",
        c: float = 0.2,
        levels: int = 1,
    ) -> pd.DataFrame:
        """The genes that lead KSD in all contrasts of a group, and those that tell two apart."""
        from annograph.analysis.across.signature import signature

        # Only genes are wanted, so no term needs a z.
        method = Method("ksd", KsdOptions(classic=True, kernel=kernel))
        export = evidence_options(
            evidence, None, terms="close", c=c, levels=levels, through_hubs=classic
        )

        def work() -> pd.DataFrame:
            first = self._select(several(of))
            second = self._select(several(against)) if against else []
            taxon = one_organism(first + second)
            snapshot = Snapshot(self._store, taxon, export, _KSD.default_evidence, first + second)
            analysis, labelling = method.on(snapshot.evidence), Labelling(snapshot.evidence)
            tables = []
            with progress("Ranking genes", len(first + second)) as advance:
                for contrast in first + second:
                    (measured,) = snapshot.read([contrast])
                    found = analysis(measured.ranking, advance)
                    table = labelling.table("ksd", found[found["rank"] <= top], *measured)
                    tables.append(
                        table.assign(experiment=contrast.experiment, contrast=contrast.name)
                    )
            groups = contrast_keys(first), contrast_keys(second) if second else None
            return signature(pd.concat(tables, ignore_index=True), *groups, top)

        return until_current(work)

    def validate(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        direction: Directions = "both",
        classic: bool = False,
        kernel: Kernel = "walk",
        c: float = 0.2,
        levels: int = 1,
        top: int = 100,
        repeats: int = 10,
        seed: int = 0,
    ) -> pd.DataFrame:
        """The KSD paper's checks: replicate overlap, PageRank overlap and wrong annotations.

        Selected contrasts that have no samples count as replicates of one another.
        """
        from annograph.analysis.centrality.validate import validate

        options = ValidateOptions(
            direction=direction, kernel=kernel, top=top, repeats=repeats, seed=seed
        )
        export = evidence_options(
            evidence, None, terms="close", c=c, levels=levels, through_hubs=classic
        )

        def work() -> pd.DataFrame:
            contrasts = self._select(selectors, where)
            taxon = one_organism(contrasts)
            snapshot = Snapshot(self._store, taxon, export, _KSD.default_evidence, contrasts)
            measured = zip(contrasts, snapshot.read(contrasts), strict=True)
            rankings = {str(contrast): own.ranking for contrast, own in measured}
            with progress("Validating", 1) as advance:
                return validate(snapshot.evidence, rankings, options, advance)

        return until_current(work)


def _values(snapshot: Snapshot, contrasts: Sequence[StoredContrast]) -> Floats:
    values = np.empty((len(contrasts), len(snapshot.evidence.genes)))
    with progress("Reading contrasts", len(contrasts)) as advance:
        for rows in batches(range(len(contrasts))):
            measured = snapshot.read([contrasts[row] for row in rows])
            values[rows] = [own.ranking.values for own in measured]
            advance(len(rows))
    return values
