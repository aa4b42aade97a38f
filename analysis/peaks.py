"""Evidence between mass peaks, from the reactions that could turn one into another."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from annograph.analysis.evidence import pair_nodes, partner_nodes
from annograph.core.arrays import Floats, Integers
from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.options import PeakOptions
from annograph.core.text import listing

ELEMENTS = {
    "C": 12.0,
    "H": 1.00782503223,
    "N": 14.00307400443,
    "O": 15.99491461957,
    "P": 30.97376199842,
    "S": 31.9720711744,
}
"""The mass of each element's commonest isotope, in daltons."""
PROTON = 1.00727646662
TRANSFORMATIONS = {
    "hydrogenation": "H2",
    "hydroxylation": "O",
    "hydration": "H2O",
    "methylation": "CH2",
    "two-carbon elongation": "C2H4",
    "formylation": "CO",
    "carboxylation": "CO2",
    "hydroxymethylation": "CH2O",
    "acetylation": "C2H2O",
    "malonylation": "C3H2O3",
    "succinylation": "C4H4O3",
    "prenylation": "C5H8",
    "palmitoylation": "C16H30O",
    "amination": "NH",
    "ammonia addition": "NH3",
    "transamination": "NH3 - O",
    "deamidation": "O - NH",
    "carbamoylation": "CHNO",
    "phosphorylation": "HPO3",
    "sulfation": "SO3",
    "pentosylation": "C5H8O4",
    "hexosylation": "C6H10O5",
    "glucuronidation": "C6H8O6",
    "phosphoribosylation": "C5H9O7P",
    "adenylylation": "C10H12N5O6P",
    "glycine conjugation": "C2H3NO",
    "taurine conjugation": "C2H5NO2S",
    "glutamate conjugation": "C5H7NO3",
    "carnitine conjugation": "C7H13NO2",
    "glutathione conjugation": "C10H15N3O6S",
}
"""The atoms that the heavier compound has gained, and after a minus those that it has lost."""
MAX_LINKS = 5_000_000
MAX_CONDENSING = 50_000
"""The largest number of peaks that is searched for condensations, since every pair is tried."""
_KINDS = pd.array([*TRANSFORMATIONS, "condensation"], dtype="str")
_KINDS_NAMED = 3

_Links = tuple[Integers, Integers, int]


def formula_mass(formula: str) -> float:
    """Compute the monoisotopic mass of a formula ("C6H12O6") or of a change ("NH3 - O")."""
    gained, lost = (
        sum(ELEMENTS[atom] * int(count or 1) for atom, count in re.findall(r"([A-Z])(\d*)", side))
        for side in formula.partition("-")[::2]
    )
    return gained - lost


def peak_evidence(masses: pd.Series[float], options: PeakOptions, pairwise: bool) -> pd.DataFrame:
    """Make a table of `gene` and `evidence` for GiGA, in which the genes are mass peaks.

    Peaks are named by the index of `masses`. With `pairwise`, as classic GiGA needs, each link is
    an evidence node. Otherwise a node holds one peak and its partners, as for a network. Nodes are
    named after their transformations.
    """
    first, second, kinds = peak_links(masses, options)
    names = pd.Series(masses.index.astype(str))
    if pairwise:
        members = pair_nodes(first, second, len(masses))
        nodes = names.array[first] + " → " + names.array[second] + " (" + _KINDS[kinds] + ")"
    else:
        members, hubs = partner_nodes(first, second, len(masses))
        takes_part = np.zeros((len(masses), len(_KINDS)), bool)
        takes_part[first, kinds] = takes_part[second, kinds] = True
        words = _KINDS.to_numpy()
        nodes = pd.array(
            [
                f"{name} and partners ({listing(words[row], _KINDS_NAMED)})"
                for name, row in zip(names.array[hubs], takes_part[hubs], strict=True)
            ],
            dtype="str",
        )
    rows, columns = members.nonzero()
    return pd.DataFrame({"gene": masses.index[rows], "evidence": nodes[columns]})


def peak_links(
    masses: pd.Series[float], options: PeakOptions
) -> tuple[Integers, Integers, Integers]:
    """Find the pairs of peaks whose masses differ by a known transformation.

    Return the positions of each pair's two peaks, and the index of its transformation in
    `TRANSFORMATIONS`; condensation has the index after the last. The tolerance `ppm` is relative to
    the mass of the product.
    """
    neutral = _neutral_masses(masses, options)
    order = np.argsort(neutral)
    found, total = [], 0
    for reactant, product, kind in _reactions(neutral[order], options):
        found.append(np.stack([order[reactant], order[product], np.full(len(product), kind)]))
        _check_links(total := total + len(product))
    first, second, kinds = np.concatenate(found, axis=1)
    # A pair that two reactions explain is one link, named after the earlier one.
    _, unique = np.unique(first * len(masses) + second, return_index=True)
    unique = unique[neutral[first[unique]] < neutral[second[unique]]]
    return first[unique], second[unique], kinds[unique]


def _reactions(masses: Floats, options: PeakOptions) -> Iterator[_Links]:
    for kind, formula in enumerate(TRANSFORMATIONS.values()):
        yield *_matches(masses + formula_mass(formula), masses, options.ppm), kind
    if not options.condensation:
        return
    if len(masses) > MAX_CONDENSING:
        raise InputError(
            f"{parameter('condensation')} takes at most {MAX_CONDENSING:,} peaks, and there are "
            f"{len(masses):,}. Keep only the well-measured peaks."
        )
    water = formula_mass("H2O")
    for light, mass in enumerate(masses):
        end = np.searchsorted(masses, masses[-1] * (1 + options.ppm * 1e-6) + water - mass, "right")
        heavy, product = _matches(masses[light:end] + mass - water, masses, options.ppm)
        reactants = np.concatenate([np.full(len(heavy), light), light + heavy])
        yield reactants, np.tile(product, 2), len(TRANSFORMATIONS)


def _matches(expected: Floats, masses: Floats, ppm: float) -> tuple[Integers, Integers]:
    """Pair each expected mass with those of the sorted `masses` that lie within `ppm` of it."""
    low = np.searchsorted(masses, expected / (1 + ppm * 1e-6))
    counts = np.searchsorted(masses, expected / (1 - ppm * 1e-6), "right") - low
    counts = counts.clip(0)
    _check_links(counts.sum())
    which = np.repeat(np.arange(len(expected)), counts)
    return which, np.arange(len(which)) + (low + counts - np.cumsum(counts))[which]


def _check_links(links: int) -> None:
    if links > MAX_LINKS:
        raise InputError(
            f"the peaks have more than {MAX_LINKS:,} links, which is the limit. Use a smaller "
            f"{parameter('ppm')}, fewer peaks, or no {parameter('condensation')}."
        )


def _neutral_masses(masses: pd.Series[float], options: PeakOptions) -> Floats:
    """Check the masses, and convert m/z values on the assumption that ions are [M+H]+ or [M-H]-."""
    if masses.index.has_duplicates:
        repeated = masses.index[masses.index.duplicated()].unique()
        raise InputError(f"several peaks are named {listing(repeated)}. Give each its own name.")
    neutral: Floats = pd.to_numeric(masses, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    neutral = neutral + {"neutral": 0, "positive": -PROTON, "negative": PROTON}[options.ion_mode]
    if (invalid := ~(np.isfinite(neutral) & (neutral > 0))).any():
        raise InputError(
            f"the mass of peak {listing(masses.index[invalid])} is not a positive number. "
            "Check that the column holds masses or m/z values, and remove rows without one."
        )
    return neutral
