"""Which contrasts, and which evidence, the user means."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from annograph.core.errors import InputError, listing, unknown_name
from annograph.core.organisms import organism_name
from annograph.queries.experiments import StoredContrast
from annograph.queries.sources import Source


class Strand(NamedTuple):
    """One kind of relationship to export."""

    kind: str
    source: str | None = None
    prefix: str = ""
    namespace: str | None = None


RESERVED = {
    "go": [Strand("annotations", prefix="GO:")],
    "go:bp": [Strand("annotations", prefix="GO:", namespace="biological_process")],
    "go:mf": [Strand("annotations", prefix="GO:", namespace="molecular_function")],
    "go:cc": [Strand("annotations", prefix="GO:", namespace="cellular_component")],
    "substrates": [Strand("substrates")],
    "all": [Strand(kind) for kind in ("annotations", "substrates", "sets", "network")],
}


def evidence_sources(sources: Mapping[str, Source], taxon: str) -> list[Source]:
    return [s for s in sources.values() if s.taxon == taxon and s.kind != "names"]


def split_evidence(given: Sequence[str], sources: Mapping[str, Source]) -> list[str]:
    """The names in `--evidence` options, in one spelling and order. An unknown one is refused."""
    typed = [
        name.strip() for item in given for name in ([item] if item in sources else item.split(","))
    ]
    known, names = [*RESERVED, *sources], set()
    for name in typed:
        fitting = [name] if name in known else [k for k in known if k.lower() == name.lower()]
        if len(fitting) != 1:
            raise unknown_name("evidence", name, known)
        names.add(fitting[0])
    return sorted(names)


def select_evidence(
    names: Sequence[str], sources: Mapping[str, Source], taxon: str
) -> list[Strand]:
    usable = {source.name: source for source in evidence_sources(sources, taxon)}
    strands = []
    for name in split_evidence(names, sources):
        if name in RESERVED:
            strands += RESERVED[name]
        elif name in usable:
            strands.append(Strand(usable[name].kind, name))
        else:
            raise InputError(
                f"{name} holds no evidence on the genes of {organism_name(taxon)}. "
                f"Choose from: {listing([*RESERVED, *usable], 20)}."
            )
    return list(dict.fromkeys(strands))


def select_contrasts(
    contrasts: Sequence[StoredContrast],
    selectors: Sequence[str],
    where: Mapping[str, object] | None = None,
) -> list[StoredContrast]:
    """Those that any selector names and that fit all of `where`, in the order of the selectors.

    A list in `where` means any of its values.
    """
    if not contrasts:
        raise InputError("no experiment is stored yet. Add one: annograph add FILE.")
    named = {c.node: c for selector in selectors or ["*"] for c in _named(contrasts, selector)}
    chosen = list(named.values())
    for key, value in (where or {}).items():
        values = sorted({contrast.meta[key] for contrast in chosen if key in contrast.meta})
        if not values:
            raise unknown_name("metadata key", key, sorted({k for c in chosen for k in c.meta}))
        given = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        patterns = [str(one) for one in given]
        if not patterns:
            raise InputError(f"where gives no value for {key}. Choose from: {listing(values)}.")
        stored = sorted({contrast.meta[key] for contrast in contrasts if key in contrast.meta})
        wanted = {name for pattern in patterns for name in _matching(pattern, values)}
        # A value that no contrast at all has is a mistake, even beside one that fits.
        unknown = [pattern for pattern in patterns if not _matching(pattern, stored)]
        if unknown or not wanted:
            raise unknown_name(key, (unknown or patterns)[0], values)
        chosen = [contrast for contrast in chosen if contrast.meta.get(key) in wanted]
    return chosen


def _named(contrasts: Sequence[StoredContrast], selector: str) -> list[StoredContrast]:
    experiment, _, name = selector.partition("/")
    experiments = list(dict.fromkeys(contrast.experiment for contrast in contrasts))
    if not (wanted := _matching(experiment, experiments)):
        raise unknown_name("experiment", experiment, experiments)
    within = [contrast for contrast in contrasts if contrast.experiment in wanted]
    names = [contrast.name for contrast in within]
    if not (wanted := _matching(name or "*", names)):
        raise unknown_name(f"contrast of {experiment}", name, names)
    return [contrast for contrast in within if contrast.name in wanted]


def _matching(pattern: str, names: Sequence[str]) -> set[str]:
    # A name with brackets or a star in it still selects itself.
    return {pattern} if pattern in names else {n for n in names if fnmatchcase(n, pattern)}
