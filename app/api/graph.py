"""The graph, with a method for each command.

A method checks its options, and hands them to the module that does the work. Those modules are
imported when first used, since readers and kernels are slow to import.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import pandas as pd

from annograph.analysis.registry import (
    GIGA,
    IGA,
    KSD,
    PAGERANK,
    ActivityOptions,
    GigaOptions,
    IgaOptions,
    KsdOptions,
    PagerankOptions,
    SignatureOptions,
    ValidateOptions,
)
from annograph.api import across, ask, contents, functions, lab, measurements, reports
from annograph.api.public import public
from annograph.api.runner import analyse
from annograph.core.errors import InputError
from annograph.core.option_base import Several, several
from annograph.core.options import (
    AddOptions,
    BatchOptions,
    CoexpressionOptions,
    Collapse,
    Compared,
    CompareOptions,
    ConsensusOptions,
    CypherSource,
    DecimalMark,
    DescribeOptions,
    Directions,
    EvidenceChoice,
    ExportOptions,
    Features,
    FetchOptions,
    FigureFormat,
    Kernel,
    LinkOptions,
    LoadOptions,
    Location,
    OrganismChoice,
    QueryOptions,
    ReportOptions,
    RunOptions,
    Scale,
    SearchOptions,
    Selection,
    SetChoice,
    SignatureFiles,
    SimilarOptions,
    Statistic,
    TermLinks,
)
from annograph.core.results import ACTIVITY_RESULT, Findings, Outcome
from annograph.store.client.store import find_store

if TYPE_CHECKING:
    from annograph.loader.experiments.read import ExperimentInput

Where = Mapping[str, object] | None


class Graph:
    """Knowledge, experiments and results in one Neo4j database. `connect` opens one.

    Threads may share a graph, and worker processes may inherit it or be passed it. A ``with``
    block closes it. The examples run on the store that ``annograph demo`` makes, after
    ``graph = ag.connect("annograph-demo")``.

    Parameters
    ----------
    home, uri, auth, database, read_only
        As for `connect`. Unlike that function, the class connects only at its first use.
    """

    def __init__(
        self,
        home: Location | None = None,
        uri: str | None = None,
        auth: tuple[str, str] | None = None,
        database: str | None = None,
        read_only: bool = False,
    ) -> None:
        self._store = find_store(home, uri, auth, database, read_only)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections. A private server runs on until it has been idle.

        Examples
        --------
        >>> graph.close()
        """
        self._store.close()

    # Knowledge

    @public(FetchOptions)
    def fetch(
        self,
        organism: str,
        *,
        sources: Several = None,
        release: str | None = None,
        download_only: Location | None = None,
        replace: bool = False,
    ) -> list[Outcome]:
        """Download and load an organism's public knowledge.

        Parameters
        ----------
        organism
            human, mouse, rat, yeast, pombe, fly, worm, zebrafish, arabidopsis or ecoli.
        {options}

        Returns
        -------
        list of Outcome
            What was done with each file.

        Examples
        --------
        >>> outcomes = graph.fetch("yeast", sources="go", download_only="offline")
        """
        from annograph.api import knowledge

        options = FetchOptions(
            sources=several(sources), release=release, download_only=download_only, replace=replace
        )
        return knowledge.fetch(self._store, organism, options)

    @public(LoadOptions, SignatureFiles, CypherSource)
    def load(
        self,
        *files: Location | pd.DataFrame,
        name: str | None = None,
        taxon: str | int | None = None,
        format: str | None = None,  # noqa: A002
        min_score: float | None = None,
        replace: bool = False,
        up: Location | None = None,
        down: Location | None = None,
        cypher: str | None = None,
        uri: str | None = None,
        auth: tuple[str, str] | None = None,
        database: str | None = None,
    ) -> list[Outcome]:
        """Load ontologies, annotations, gene names, substrates, sets, networks or orthologs.

        Parameters
        ----------
        *files
            Paths, which are loaded all or not at all. A DataFrame has the columns ``gene`` and
            ``evidence``, and needs a `name`.
        {options}
        auth
            The user name and password for `uri`.

        Returns
        -------
        list of Outcome
            What was done with each file.

        Examples
        --------
        >>> sets = pd.DataFrame({"gene": ["CIT1", "ACO1", "IDH1"], "evidence": "TCA"})
        >>> graph.load(sets, name="my-sets", taxon="yeast")[0].status
        'loaded'
        """
        from annograph.api import knowledge

        options = LoadOptions(
            name=name, taxon=_text(taxon), format=format, min_score=min_score, replace=replace
        )
        query = CypherSource(cypher=cypher, uri=uri, database=database)
        given = [one for file in files for one in (file if isinstance(file, list) else [file])]
        signatures = SignatureFiles(up=up, down=down)
        return knowledge.load(self._store, given, options, query, auth, signatures)

    @public(Selection, CoexpressionOptions)
    def coexpression(
        self,
        *selectors: str,
        name: str,
        where: Where = None,
        neighbours: int = CoexpressionOptions.neighbours,
        replace: bool = False,
    ) -> Outcome:
        """Load each gene's strongest correlations across some contrasts, as a network.

        Parameters
        ----------
        {options}

        Returns
        -------
        Outcome
            What was loaded.

        Examples
        --------
        >>> graph.coexpression("yeast_stress/heat*", name="heat-network", neighbours=2).status
        'loaded'
        """
        from annograph.api import knowledge

        options = CoexpressionOptions(name=name, neighbours=neighbours, replace=replace)
        return knowledge.coexpression(self._store, _selection(selectors, where), options)

    @public(LinkOptions)
    def link(
        self,
        label: str,
        property: str,  # noqa: A002
        *,
        dry_run: bool = False,
        taxon: str | int | None = None,
    ) -> pd.DataFrame:
        """Join genes by ``LINKED_TO`` to the lab's own nodes that name them.

        Calling it again brings the relationships in line with the values. The lab's nodes are
        never changed.

        Parameters
        ----------
        label
            The label of the lab's nodes.
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each value, with the columns of `mapping` and ``nodes``, the number of nodes
            that have the value.

        Examples
        --------
        >>> _ = graph.query("CREATE (:Plasmid {insert: 'HSP12'})", write=True)
        >>> graph.link("Plasmid", "insert")["symbol"].tolist()
        ['HSP12']
        """
        options = LinkOptions(property=property, dry_run=dry_run, taxon=_text(taxon))
        return lab.link(self._store, label, options)

    # Experiments

    @public(AddOptions)
    def add(
        self,
        file: "ExperimentInput",
        *,
        name: str | None = None,
        taxon: str | int | None = None,
        replace: bool = False,
        meta: Mapping[str, object] | None = None,
        contrast_meta: Location | pd.DataFrame | None = None,
        dry_run: bool = False,
        sheet: str | None = None,
        sep: str | None = None,
        header_row: int | None = None,
        decimal: DecimalMark | None = None,
        layer: str | None = None,
        id_column: str | None = None,
        column: Several = None,
        p_column: str | None = None,
        effect_column: str | None = None,
        split_by: str | None = None,
        flip: bool = False,
        missing: Several = None,
        background: Location | Iterable[str] | None = None,
        collapse: Collapse = AddOptions.collapse,
        samples: Location | pd.DataFrame | None = None,
        draft_samples: Location | None = None,
        group: str | None = None,
        control: str | None = None,
        within: str | None = None,
        block: str | None = None,
        contrast: Several | Mapping[str, str] = None,
        merge: Several | Mapping[str, str] = None,
        pool: Several = None,
        replicate: str | None = None,
        scale: Scale | None = None,
        statistic: Statistic | None = None,
    ) -> Outcome:
        """Store an experiment: a results table, a gene list or a sample matrix.

        The parameters from `column` to `flip` are for a results table, and those from `samples`
        on for a sample matrix. `contrast` and `merge` also take a dict.

        Parameters
        ----------
        file
            A path, or else a Series, a DataFrame, an AnnData or a list of genes, which need a
            `name`.
        {options}

        Returns
        -------
        Outcome
            What was read, and how the identifiers mapped.

        Examples
        --------
        >>> graph.add("deseq2.csv", name="mine", meta={"strain": "S288C"}).status
        'added'
        """
        from annograph.api import experiments

        options = AddOptions(
            name=name,
            taxon=_text(taxon),
            replace=replace,
            meta=meta,
            contrast_meta=contrast_meta,
            dry_run=dry_run,
            sheet=sheet,
            sep=sep,
            header_row=header_row,
            decimal=decimal,
            layer=layer,
            id_column=id_column,
            column=several(column),
            p_column=p_column,
            effect_column=effect_column,
            split_by=split_by,
            flip=flip,
            missing=several(missing),
            background=background,
            collapse=collapse,
            samples=samples,
            draft_samples=draft_samples,
            group=group,
            control=control,
            within=within,
            block=block,
            contrast=several(contrast),
            merge=several(merge),
            pool=several(pool),
            replicate=replicate,
            scale=scale,
            statistic=statistic,
        )
        return experiments.add(self._store, [file], options)[0]

    @public(DescribeOptions)
    def describe(
        self,
        *selectors: str,
        meta: Mapping[str, object] | None = None,
        contrast_meta: Location | pd.DataFrame | None = None,
    ) -> list[Outcome]:
        """Change the metadata of stored experiments or contrasts. Their runs stay current.

        Parameters
        ----------
        *selectors
            EXPERIMENT, whose contrasts inherit `meta`, or EXPERIMENT/CONTRAST, with globs.
        {options}

        Returns
        -------
        list of Outcome
            What was done with each experiment.

        Examples
        --------
        >>> graph.describe("yeast_stress/heat*", meta={"stress": "heat"})[0].status
        'described'
        """
        from annograph.api.describe import describe

        options = DescribeOptions(meta=meta, contrast_meta=contrast_meta)
        return describe(self._store, _selection(selectors, None).selectors, options)

    @public(RunOptions)
    def run(
        self,
        file: "ExperimentInput",
        *,
        organism: str | None = None,
        out: Location = RunOptions.out,
        evidence: Several = None,
        similar: bool = False,
        **add_options: Any,
    ) -> Path:
        """Go from a table to a report: `add`, `giga`, `iga`, `ksd`, `activity` and `report`.

        Without `evidence`, each method uses its default.

        Parameters
        ----------
        file
            The experiment, as for `add`.
        {options}
        **add_options
            Any keyword of `add`.

        Returns
        -------
        pathlib.Path
            The report.

        Examples
        --------
        >>> graph.run("deseq2.csv", name="trial", out="trial.html").name
        'trial.html'
        """
        from annograph.api import workflows

        options = RunOptions(
            organism=organism, out=out, evidence=several(evidence), similar=similar
        )
        return workflows.run(self._store, file, options, AddOptions(**add_options))

    @public(EvidenceChoice)
    def analyse(
        self, file: "ExperimentInput", *, evidence: Several = None, **add_options: Any
    ) -> Findings:
        """Analyse a table as `run` does, and find the stored contrasts like it. Store nothing.

        Parameters
        ----------
        file
            The experiment, as for `add`.
        {options}
        **add_options
            Any keyword of `add`.

        Returns
        -------
        Findings
            The rows that each method would store, and `Findings.similar`.

        Examples
        --------
        >>> found = graph.analyse("deseq2.csv")
        >>> found.similar["deseq2/deseq2"]["contrast"][0]
        'diauxic_shift_1110min'
        """
        from annograph.api import workflows

        adding = AddOptions(**add_options)
        return workflows.analyse_table(self._store, file, several(evidence), adding)

    # Analyses

    @public(Selection, GigaOptions, BatchOptions, columns=GIGA.columns)
    def giga(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        exclude_codes: Several = None,
        propagate: bool = False,
        direction: Directions = GigaOptions.direction,
        classic: bool = False,
        max_size: int = GigaOptions.max_size,
        max_evidence: int = GigaOptions.max_evidence,
        permutations: int = GigaOptions.permutations,
        alpha: float = GigaOptions.alpha,
        seed: int = GigaOptions.seed,
        all_findings: bool = False,
        force: bool = False,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Find modules, which are groups of changed genes that evidence connects, and store them.

        The default search is annograph's own; `classic` is that of Breitling et al. 2004. The
        default evidence is go and substrates.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each module, with ``experiment``, ``contrast``, ``direction`` and:

            {columns}

        Examples
        --------
        >>> graph.giga("yeast_stress/diauxic_shift_1230min", direction="up")["label"][0]
        'tricarboxylic acid cycle'
        """
        options = GigaOptions(
            evidence=several(evidence),
            exclude_codes=several(exclude_codes),
            propagate=propagate,
            direction=direction,
            classic=classic,
            max_size=max_size,
            max_evidence=max_evidence,
            permutations=permutations,
            alpha=alpha,
            seed=seed,
        )
        batch = BatchOptions(all_findings=all_findings, force=force, scheduler=scheduler)
        return analyse(self._store, GIGA, _selection(selectors, where), options, batch)

    @public(Selection, IgaOptions, BatchOptions, columns=IGA.columns)
    def iga(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        exclude_codes: Several = None,
        direction: Directions = IgaOptions.direction,
        min_size: int = IgaOptions.min_size,
        max_size: int = IgaOptions.max_size,
        permutations: int = IgaOptions.permutations,
        alpha: float = IgaOptions.alpha,
        seed: int = IgaOptions.seed,
        all_findings: bool = False,
        all_rows: bool = False,
        force: bool = False,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Test each term, substrate and gene set for enrichment at an end of the ranking.

        The significant rows are stored. The default evidence is go and substrates.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each tested set, best first, with ``experiment``, ``contrast``,
            ``direction`` and:

            {columns}

        Examples
        --------
        >>> sets = graph.iga("yeast_stress/diauxic_shift_1230min", evidence="go:bp")
        >>> significant = sets.query("q_value <= 0.05")
        """
        options = IgaOptions(
            evidence=several(evidence),
            exclude_codes=several(exclude_codes),
            direction=direction,
            min_size=min_size,
            max_size=max_size,
            permutations=permutations,
            alpha=alpha,
            seed=seed,
        )
        batch = BatchOptions(
            all_findings=all_findings, all_rows=all_rows, force=force, scheduler=scheduler
        )
        return analyse(self._store, IGA, _selection(selectors, where), options, batch)

    @public(Selection, ActivityOptions, BatchOptions, columns=ACTIVITY_RESULT)
    def activity(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        exclude_codes: Several = None,
        direction: Directions = ActivityOptions.direction,
        min_size: int = ActivityOptions.min_size,
        max_size: int | None = None,
        permutations: int = ActivityOptions.permutations,
        alpha: float = ActivityOptions.alpha,
        seed: int = ActivityOptions.seed,
        all_findings: bool = False,
        all_rows: bool = False,
        force: bool = False,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Give each term, regulon or signature a signed score, with a univariate linear model.

        The significant rows are stored. The default evidence is go. Another organism's sets are
        used through the loaded orthologs.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each scored set, strongest first, with ``experiment``, ``contrast``,
            ``direction`` and:

            {columns}

        Examples
        --------
        >>> sets = graph.activity("yeast_stress/diauxic_shift_1230min", evidence="go:bp")
        >>> induced = sets.query("score > 0")
        """
        from annograph.api.activity import activity

        options = ActivityOptions(
            evidence=several(evidence),
            exclude_codes=several(exclude_codes),
            direction=direction,
            min_size=min_size,
            max_size=max_size,
            permutations=permutations,
            alpha=alpha,
            seed=seed,
        )
        batch = BatchOptions(
            all_findings=all_findings, all_rows=all_rows, force=force, scheduler=scheduler
        )
        return activity(self._store, _selection(selectors, where), options, batch)

    @public(Selection, KsdOptions, BatchOptions, columns=KSD.columns)
    def ksd(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        exclude_codes: Several = None,
        direction: Directions = KsdOptions.direction,
        classic: bool = False,
        kernel: Kernel = KsdOptions.kernel,
        a: float = KsdOptions.a,
        p: int = KsdOptions.p,
        c: float = KsdOptions.c,
        levels: int = KsdOptions.levels,
        seed: int = KsdOptions.seed,
        all_rows: bool = False,
        force: bool = False,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Rank genes by kernelized spatial depth (Gao et al. 2009), and functions by its z-score.

        Every gene's depth and the top 100 genes and terms are stored. The default evidence is
        go:mf.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each gene and term, with ``experiment``, ``contrast``, ``direction`` and:

            {columns}

        Examples
        --------
        >>> depths = graph.ksd("yeast_stress/diauxic_shift_1230min", direction="up")
        >>> functions = depths.query("kind == 'term' and rank <= 10")
        """
        options = KsdOptions(
            evidence=several(evidence),
            exclude_codes=several(exclude_codes),
            direction=direction,
            classic=classic,
            kernel=kernel,
            a=a,
            p=p,
            c=c,
            levels=levels,
            seed=seed,
        )
        batch = BatchOptions(all_rows=all_rows, force=force, scheduler=scheduler)
        return analyse(self._store, KSD, _selection(selectors, where), options, batch)

    @public(Selection, PagerankOptions, BatchOptions, columns=PAGERANK.columns)
    def pagerank(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        exclude_codes: Several = None,
        direction: Directions = PagerankOptions.direction,
        classic: bool = False,
        damping: float = PagerankOptions.damping,
        generank: bool = False,
        c: float = PagerankOptions.c,
        levels: int = PagerankOptions.levels,
        all_rows: bool = False,
        force: bool = False,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Rank genes and functions by PageRank or GeneRank, in the bigraph of `ksd`.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each gene and term, with ``experiment``, ``contrast``, ``direction`` and:

            {columns}

        Examples
        --------
        >>> ranks = graph.pagerank("yeast_stress/diauxic_shift_1230min", generank=True)
        """
        options = PagerankOptions(
            evidence=several(evidence),
            exclude_codes=several(exclude_codes),
            direction=direction,
            classic=classic,
            damping=damping,
            generank=generank,
            c=c,
            levels=levels,
        )
        batch = BatchOptions(all_rows=all_rows, force=force, scheduler=scheduler)
        return analyse(self._store, PAGERANK, _selection(selectors, where), options, batch)

    peaks = staticmethod(functions.peaks)

    # Across contrasts

    @public(Selection, CompareOptions)
    def compare(
        self,
        *selectors: str,
        where: Where = None,
        of: Compared = CompareOptions.of,
        evidence: Several = None,
        top: int | None = None,
    ) -> pd.DataFrame:
        """Tabulate the activity of sets, modules, themes or terms against contrasts.

        Sets need no earlier run. The other rows come from runs with the same evidence and
        parameters; missing runs are computed, and displace nobody's results. The default evidence
        is go and substrates. Contrasts without a sign are left out.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            ``label``, ``genes``, and a column for each contrast. A cell is the activity score of
            the row's genes: positive for up, and negative for down. The strongest rows are first.

        Examples
        --------
        >>> graph.compare("yeast_stress/diauxic_shift_*").columns[:3].tolist()
        ['label', 'genes', 'diauxic_shift_0min']
        """
        options = CompareOptions(of=of, evidence=several(evidence), top=top)
        return across.compare(self._store, _selection(selectors, where), options)

    @public(Selection, ConsensusOptions)
    def consensus(
        self,
        *selectors: str,
        where: Where = None,
        against: Where = None,
        against_contrasts: Several = None,
        of: Features = ConsensusOptions.of,
        unit: str | None = None,
        evidence: Several = None,
    ) -> pd.DataFrame:
        """Test what a group of contrasts shares, or what sets it apart from another group.

        Each unit's contrasts are averaged, and the units are the replicates of a t test. Both
        groups are taken from `selectors`; without `where`, the first is all that is not in the
        second. The default evidence is go.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each set or gene, strongest first:

            - ``id``, ``name``: The set or gene.
            - ``n``, ``mean``: The number of units that measured it, and their mean score.
            - ``n_against``, ``mean_against``: The same for the second group.
            - ``t``, ``p_value``, ``q_value``: The test. NaN where units share samples.
            - ``source``: Where a set is from.

            ``attrs["units"]`` has the number of contrasts that each unit averages, under
            ``"group"`` and ``"against"``.

        Examples
        --------
        >>> shared = graph.consensus(where={"minutes": [20, 30]}, unit="condition")
        >>> shared.attrs["units"]["group"]["H2O2"]
        2
        """
        options = ConsensusOptions(
            against=against,
            against_contrasts=several(against_contrasts),
            of=of,
            unit=unit,
            evidence=several(evidence),
        )
        return across.consensus(self._store, _selection(selectors, where), options)

    @public(Selection, SimilarOptions)
    def similar(
        self,
        contrast: str,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        top: int = SimilarOptions.top,
        opposite: bool = False,
        elsewhere: bool = False,
        remove_shared: int = SimilarOptions.remove_shared,
    ) -> pd.DataFrame:
        """List the stored contrasts most like one, with the genes and evidence that say why.

        Contrasts of other organisms are searched through the loaded orthologs.

        Parameters
        ----------
        contrast
            The one to match, as EXPERIMENT/CONTRAST. The other parameters narrow the search.
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each match, best first:

            - ``experiment``, ``contrast``: The match.
            - ``correlation``: Spearman's.
            - ``shared``: The number of genes that both measured.
            - ``up``, ``down``: Up to ten genes that go that way and are extreme in both.
            - ``evidence``: Up to five terms or sets that add most to the correlation.
            - ``taxon``, ``meta_KEY``: The match's organism and metadata.

        Examples
        --------
        >>> graph.similar("yeast_stress/heat_shock_1_15min", top=1)["contrast"].tolist()
        ['heat_shock_1_20min']
        """
        options = SimilarOptions(
            evidence=several(evidence),
            top=top,
            opposite=opposite,
            elsewhere=elsewhere,
            remove_shared=remove_shared,
        )
        return across.similar(self._store, contrast, _selection(selectors, where), options)

    @public(SetChoice)
    def active_in(self, id: str, *, source: str | None = None) -> pd.DataFrame:  # noqa: A002
        """Give one term's or set's activity score in every signed contrast. It needs no run.

        Parameters
        ----------
        id
            The id of a term, a substrate or a gene set, as `search` gives it.
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each contrast, strongest first: ``experiment``, ``contrast``, ``score``,
            ``size`` (the set's measured genes), ``taxon`` and ``meta_KEY``.

        Examples
        --------
        >>> scores = graph.active_in("GO:0006099").set_index("contrast")["score"]
        >>> bool(scores["diauxic_shift_1230min"] > 5)
        True
        """
        from annograph.api.set_scores import active_in

        return active_in(self._store, id, SetChoice(source=source).source)

    @public(SignatureOptions)
    def signature(
        self,
        *,
        of: Several,
        against: Several = None,
        top: int = SignatureOptions.top,
        evidence: Several = None,
        exclude_codes: Several = None,
        direction: Directions = SignatureOptions.direction,
        classic: bool = False,
        kernel: Kernel = SignatureOptions.kernel,
        a: float = SignatureOptions.a,
        p: int = SignatureOptions.p,
        c: float = SignatureOptions.c,
        levels: int = SignatureOptions.levels,
    ) -> pd.DataFrame:
        """List the genes that lead KSD in all contrasts of a group, or that tell two groups apart.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each gene:

            - ``id``, ``name``: The gene.
            - ``pattern``: "opposite", "same", or "of" or "against" for one group only.
            - ``of``, ``against``: Its direction in each group.
            - ``of_rank``, ``against_rank``: Its worst rank in each group.

        Examples
        --------
        >>> genes = graph.signature(of="yeast_stress/heat_shock_1_[123]0min")
        """
        options = SignatureOptions(
            of=several(of),
            against=several(against),
            top=top,
            evidence=several(evidence),
            exclude_codes=several(exclude_codes),
            direction=direction,
            classic=classic,
            kernel=kernel,
            a=a,
            p=p,
            c=c,
            levels=levels,
        )
        return across.signature(self._store, options)

    @public(Selection, ValidateOptions)
    def validate(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        exclude_codes: Several = None,
        direction: Directions = ValidateOptions.direction,
        classic: bool = False,
        kernel: Kernel = ValidateOptions.kernel,
        a: float = ValidateOptions.a,
        p: int = ValidateOptions.p,
        c: float = ValidateOptions.c,
        levels: int = ValidateOptions.levels,
        top: int = ValidateOptions.top,
        repeats: int = ValidateOptions.repeats,
        seed: int = ValidateOptions.seed,
    ) -> pd.DataFrame:
        """Run the KSD paper's checks: overlap of replicates and with PageRank, and robustness.

        Selected contrasts that have no samples count as replicates of one another.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each ``contrast``, ``direction``, ``check`` and ``method``:

            - ``top``, ``lists``: The length and the number of the top lists.
            - ``percent``: The share of the top genes that the lists share, or that change.
            - ``wrong_percent``, ``sd``: For the check "ranking error", the share of genes that got
              a wrong annotation, and the standard deviation of ``percent``.

        Examples
        --------
        >>> checks = graph.validate("yeast_stress/heat_shock_1_[12]0min", repeats=2)
        """
        options = ValidateOptions(
            evidence=several(evidence),
            exclude_codes=several(exclude_codes),
            direction=direction,
            classic=classic,
            kernel=kernel,
            a=a,
            p=p,
            c=c,
            levels=levels,
            top=top,
            repeats=repeats,
            seed=seed,
        )
        return across.validate(self._store, _selection(selectors, where), options)

    # Questions

    @public(SearchOptions)
    def search(self, text: str, *, top: int = SearchOptions.top) -> pd.DataFrame:
        """Find genes, terms, sets, regulators, experiments, contrasts and metadata values by name.

        Parameters
        ----------
        text
            Words of a name, or the start of an alias or an id, in any letter case.
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each match, whole names first:

            - ``kind``, ``id``, ``name``, ``taxon``, ``source``, ``description``: What was found.
            - ``matched``: The alias or id that matched, if its name did not.
            - ``exact``: Whether the text is the whole of one of those.

        Examples
        --------
        >>> graph.search("tricarboxylic acid cycle")["id"][0]
        'GO:0006099'
        """
        from annograph.api.search import search

        return search(self._store, str(text), SearchOptions(top=top))

    @public(QueryOptions)
    def query(
        self,
        cypher_or_name: str,
        param: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float = QueryOptions.timeout,
        **parameters: Any,
    ) -> pd.DataFrame:
        """Run Cypher, or a query of the library by its name.

        A write that changes values or evidence outdates the runs that rested on them.

        Parameters
        ----------
        cypher_or_name
            Cypher, or a name from `queries`.
        param
            The query's parameters, as a dict.
        {options}
        **parameters
            The query's parameters, as keywords.

        Returns
        -------
        pandas.DataFrame
            The columns that the query returns. A node is a dict of its properties and ``_labels``.

        Examples
        --------
        >>> graph.query("MATCH (g:Gene {symbol: $gene}) RETURN g.id AS id", gene="CIT1")["id"][0]
        'S000005284'
        >>> modules = graph.query("gene_modules", gene="CIT1")
        """
        options = QueryOptions(write=write, timeout=timeout)
        return ask.query(self._store, cypher_or_name, {**(param or {}), **parameters}, options)

    @public()
    def query_text(
        self, name: str, param: Mapping[str, Any] | None = None, **parameters: Any
    ) -> str:
        """Give the text of a library query, with this store's labels, for Neo4j Browser.

        Parameters
        ----------
        name
            A name from `queries`.
        param
            The query's parameters, as a dict. If any is given, the values of all are written into
            the text.
        **parameters
            The query's parameters, as keywords.

        Returns
        -------
        str
            The Cypher, with its help as a comment.

        Examples
        --------
        >>> '"GO:0006099"' in graph.query_text("ancestors", term="GO:0006099")
        True
        """
        return ask.query_text(self._store, name, {**(param or {}), **parameters})

    @public()
    def queries(self) -> pd.DataFrame:
        """List the library of named queries.

        Returns
        -------
        pandas.DataFrame
            ``name``, ``description``, and ``parameters`` with their defaults.

        Examples
        --------
        >>> graph.queries()["name"][0]
        'ancestors'
        """
        return ask.queries()

    @public(OrganismChoice)
    def gene(self, name: str | int, taxon: str | int | None = None) -> pd.DataFrame:
        """Give one gene's names and evidence, and its value, rank and modules in every contrast.

        Its orthologs follow, each with its values in the contrasts of its own organism.

        Parameters
        ----------
        name
            A symbol, an alias or any identifier.
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each fact, which fills the columns of its ``kind``:

            - ``gene_id``, ``symbol``, ``taxon``: The gene, or one of its orthologs.
            - ``kind``: gene, xref, alias, term, substrate, set, partner, ortholog or contrast.
            - ``id``, ``name``, ``namespace``, ``codes``, ``source``: A name or a piece of evidence.
            - ``experiment``, ``contrast``, ``statistic``, ``value``, ``effect``, ``padj``: A
              measurement.
            - ``direction``, ``rank``, ``measured``: Its rank in that direction, and of how many.
            - ``modules``, ``module_evidence``: Its modules in the current runs, and their evidence.

        Examples
        --------
        >>> values = graph.gene("HSP12").query("kind == 'contrast'")
        """
        return ask.gene(self._store, str(name), _text(taxon))

    @public(ExportOptions, OrganismChoice)
    def evidence(
        self,
        evidence: Several = None,
        *,
        taxon: str | int | None = None,
        exclude_codes: Several = None,
        terms: TermLinks = ExportOptions.terms,
        c: float = ExportOptions.c,
        levels: int = ExportOptions.levels,
        classic: bool = False,
        pairwise: bool = False,
    ) -> pd.DataFrame:
        """Export evidence as a table, for `annograph.giga` and the other plain functions.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each link: ``gene`` (the symbol), ``evidence`` (the id, with its source
            if several have it), its ``name`` and ``kind``,
            and for close terms the c^k ``weight``. Otherwise, if any set is signed,
            each link has its ``source`` and signed ``weight``.

        Examples
        --------
        >>> graph.evidence("go:mf", terms="close").columns.tolist()
        ['gene', 'evidence', 'name', 'kind', 'weight']
        """
        options = ExportOptions(
            evidence=several(evidence),
            exclude_codes=several(exclude_codes),
            terms=terms,
            c=c,
            levels=levels,
            classic=classic,
            pairwise=pairwise,
        )
        return contents.evidence(self._store, _text(taxon), options)

    # Reports

    @public(Selection)
    def findings(self, *selectors: str, where: Where = None) -> Findings:
        """Read the current results of some contrasts, as the tables behind a report.

        Parameters
        ----------
        {options}

        Returns
        -------
        Findings
            The stored rows of each method, their runs, and a list of the outdated results.

        Examples
        --------
        >>> modules = graph.findings("yeast_stress/diauxic_shift_*").giga
        """
        return reports.findings(self._store, _selection(selectors, where))

    @public(Selection)
    def rankings(self, *selectors: str, where: Where = None) -> pd.DataFrame:
        """Give the value of every measured gene in some contrasts, as the analyses see it.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each contrast and gene, from the highest value down:

            - ``experiment``, ``contrast``, ``statistic``: The contrast, and what its values are.
            - ``gene_id``, ``symbol``: The gene.
            - ``value``, ``effect``, ``padj``: Its value, log fold change and adjusted p-value.

        Examples
        --------
        >>> genes = graph.rankings("yeast_stress/diauxic_shift_1230min")
        """
        return measurements.rankings(self._store, _selection(selectors, where))

    @public(Selection, ReportOptions)
    def report(
        self,
        *selectors: str,
        out: Location = ReportOptions.out,
        where: Where = None,
        figures: Location | None = None,
        format: FigureFormat = ReportOptions.format,  # noqa: A002
        similar: bool = False,
        analyse: bool = False,
    ) -> Path:
        """Write the current results as one HTML file, which works offline.

        The heatmaps across contrasts compute the runs that they lack, as `compare` does.

        Parameters
        ----------
        {options}

        Returns
        -------
        pathlib.Path
            The report.

        Examples
        --------
        >>> graph.report("yeast_stress/diauxic_shift_1230min", out="diauxic.html").name
        'diauxic.html'
        """
        options = ReportOptions(
            out=out, figures=figures, format=format, similar=similar, analyse=analyse
        )
        return reports.report(self._store, _selection(selectors, where), options)

    @public(Selection)
    def export(self, *selectors: str, out: Location, where: Where = None) -> Path:
        """Write the current modules for Cytoscape, or as gene sets.

        Parameters
        ----------
        {options}
        out
            A .graphml or .gmt file.

        Returns
        -------
        pathlib.Path
            That file.

        Examples
        --------
        >>> graph.export("yeast_stress/diauxic_shift_1230min", out="modules.gmt").name
        'modules.gmt'
        """
        return reports.export(self._store, _selection(selectors, where), out)

    # What is stored

    @public()
    def sources(self) -> pd.DataFrame:
        """List the loaded knowledge.

        Returns
        -------
        pandas.DataFrame
            A row for each source: its ``name``, ``kind``, ``taxon`` and ``release``; its numbers
            of ``genes``, ``nodes`` and ``links``; and ``file``, ``sha256`` and ``loaded_at``.

        Examples
        --------
        >>> "annotations" in graph.sources()["kind"].tolist()
        True
        """
        return contents.sources(self._store)

    @public()
    def experiments(self) -> pd.DataFrame:
        """List the stored experiments.

        Returns
        -------
        pandas.DataFrame
            A row for each: its ``name`` and ``taxon``; its numbers of ``contrasts``, ``rows`` and
            ``mapped`` rows; ``file`` and ``added_at``; and ``meta_KEY`` for each metadata key.

        Examples
        --------
        >>> "yeast_stress" in graph.experiments()["name"].tolist()
        True
        """
        return contents.experiments(self._store)

    @public(Selection)
    def contrasts(self, *selectors: str, where: Where = None) -> pd.DataFrame:
        """List the stored contrasts.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each: ``experiment``, ``contrast``, ``taxon``, the ``statistic`` that ranks
            it, the number of ``measured`` genes, and ``meta_KEY`` for each metadata key.

        Examples
        --------
        >>> heat = graph.contrasts(where={"condition": "heat*", "minutes": [15, 30]})
        """
        return contents.contrasts(self._store, _selection(selectors, where))

    @public(Selection)
    def runs(self, *selectors: str, where: Where = None) -> pd.DataFrame:
        """List the stored runs. A run is one method on one contrast in one direction.

        Parameters
        ----------
        {options}

        Returns
        -------
        pandas.DataFrame
            A row for each run:

            - ``id``, ``experiment``, ``contrast``, ``direction``, ``method``: The run.
            - ``latest``: Whether it is the newest of its contrast, method and direction.
            - ``current``: Whether it is the newest valid one on its ``evidence``. Reports show
              these.
            - ``outdated``: Whether its "values" or its "sources" have changed since.
            - ``found``, ``held_back``, ``skipped_sets``: How many findings were stored and held
              back, and how many sets were too large to test.
            - ``classic``, ``parameters``, ``sources``, ``version``, ``created_at``: How it was
              made.

        Examples
        --------
        >>> current = graph.runs("yeast_stress/diauxic_shift_*").query("current")
        """
        return contents.runs(self._store, _selection(selectors, where))

    @public()
    def mapping(self, experiment: str) -> pd.DataFrame:
        """Give the gene that each row of an experiment is, or the reason why it is none.

        Parameters
        ----------
        experiment
            The name of a stored experiment.

        Returns
        -------
        pandas.DataFrame
            A row for each row of the input:

            - ``input_id``: The identifier in the input.
            - ``gene_id``, ``symbol``: The gene.
            - ``matched_by``: The kind of name that matched.
            - ``status``: mapped, duplicate, ambiguous, damaged or unmapped.
            - ``candidates``: The genes that an ambiguous identifier could mean.

        Examples
        --------
        >>> problems = graph.mapping("yeast_stress").query("status != 'mapped'")
        """
        return contents.mapping(self._store, experiment)

    @public()
    def remove(self, kind: Literal["source", "experiment", "run"], name: str) -> None:
        """Remove a source, an experiment with its runs, or one run.

        A node that a result or someone else's relationship touches stays, marked ``retired``.

        Parameters
        ----------
        kind
            What to remove.
        name
            Its name, or the ``id`` of a run.

        Examples
        --------
        >>> _ = graph.add("deseq2.csv", name="mistake")
        >>> graph.remove("experiment", "mistake")
        """
        contents.remove(self._store, kind, name)

    @public()
    def revision(self) -> str:
        """Give a key for the state of the knowledge and the experiments, for a cache of your own.

        Returns
        -------
        str
            Text that changes with every write to them, and stays the same when runs are stored.

        Examples
        --------
        >>> graph.revision() == graph.revision()
        True
        """
        return contents.revision(self._store)

    @public()
    def refresh(self) -> pd.DataFrame:
        """Notice edits that were made outside annograph, as in Neo4j Browser.

        The runs that rested on edited values or evidence stop being current.

        Returns
        -------
        pandas.DataFrame
            The ``kind`` and ``name`` of each contrast and source that has changed.

        Examples
        --------
        >>> len(graph.refresh())
        0
        """
        return contents.refresh(self._store)


@public()
def connect(
    home: Location | None = None,
    *,
    uri: str | None = None,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
    read_only: bool = False,
) -> Graph:
    """Open a private store, or a Neo4j server of your own.

    Without `home` or `uri`, ``ANNOGRAPH_NEO4J_URI`` or else ``ANNOGRAPH_HOME`` decides.

    Parameters
    ----------
    home
        The folder of a private store. If it has none, the first `Graph.load`, `Graph.fetch` or
        writing query makes one; until then, reading is an error.
    uri
        The Bolt address of a server.
    auth
        The user name and password for that server.
    database
        The database on that server. By default, the user's default one.
    read_only
        Change nothing in the graph. Analyses, `Graph.compare` and `Graph.run` then work in memory,
        and the methods whose purpose is to write are refused.

    Returns
    -------
    Graph
        The open graph.

    Examples
    --------
    >>> with ag.connect() as opened:
    ...     stored = opened.experiments()
    """
    graph = Graph(home, uri, auth, database, read_only)
    if graph._store.exists:
        graph._store.connect()
    return graph


def _selection(selectors: Sequence[object], where: Where) -> Selection:
    if any(isinstance(given, pd.DataFrame) for given in selectors):
        raise InputError("this takes the name of a stored experiment. Use graph.add for a table.")
    return Selection(selectors=tuple(n for given in selectors for n in several(given)), where=where)


def _text(taxon: str | int | None) -> str | None:
    return str(taxon) if taxon else None
