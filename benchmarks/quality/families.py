"""Known complexes and gene families: their genes' symbols, and the words that name them.

Both patterns are model-labelled. The rule that names modules was tuned on `TUNING` alone.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

SHARE = 0.4
"""A module is mostly one family if this share of its genes is."""


class Family(NamedTuple):
    symbols: str
    words: str


TUNING = {
    "proteasome": Family(r"PSM[A-F]\d+", "proteasom"),
    "cytosolic ribosome": Family(r"RP[LS]\d+[AXYL]?\d?|RPLP\d|RPSA|FAU|UBA52", "ribosom"),
    "MHC": Family(r"HLA-.*|B2M|CD74", "MHC|antigen"),
    "collagen": Family(r"COL\d+A\d", "collagen|extracellular matrix"),
    "olfactory receptor": Family(r"OR\d+[A-Z]\d+P?", "olfactory|smell|odorant"),
    "ATP synthase": Family(r"ATP5.*", "ATP synth|ATP biosynth"),
}
HELD_OUT = {
    "mitochondrial ribosome": Family(r"MRP[LS]\d+[A-C]?", "ribosom|mitochondrial translation"),
    "respiratory complex I": Family(
        r"NDUF[ABCSV]\w+", r"complex I\b|NADH|respirat|electron transport"
    ),
    "cytochrome c oxidase": Family(
        r"COX\d+\w*", "complex IV|cytochrome.c oxidase|respirat|electron transport"
    ),
    "V-ATPase": Family(r"ATP6(V|AP).*", "V-type|proton-transporting|vacuolar proton"),
    "spliceosome": Family(
        r"SNRP\w+|SNRNP\d+|SF3[AB]\d|PRPF\w+|LSM\d+|SRSF\d+|U2AF\w+", "splic|snRNP"
    ),
    "histone": Family(r"HIST\d.*|H1-\d+|H2[AB][CXZF]\w*|H[34]C\d+", "nucleosom|chromatin|histone"),
    "keratin": Family(r"KRT\d+\w?|KRTAP.*", "kerati|intermediate filament"),
    "chemokine": Family(r"C(X|X3)?CL\d+\w*|XCL\d|PF4|PPBP", "chemokine"),
    "MCM": Family(r"MCM\d+|GINS\d|CDC45", "MCM|CMG|DNA replication|helicase"),
    "chaperonin": Family(r"CCT\d\w?|TCP1", "chaperon|protein folding"),
    "initiation factor": Family(r"EIF\d\w*", "translation.* initiation|preinitiation"),
    "metallothionein": Family(r"MT[1-4][A-Z]?\d?", "zinc|copper|cadmium|metal"),
    "tubulin": Family(r"TUB[ABG]\w*", "tubul"),
    "GABA receptor": Family(r"GABR\w+", "GABA"),
    "glutamate receptor": Family(r"GRI[AKND]\w+|GRM\d", "glutamate|AMPA|NMDA"),
    "potassium channel": Family(r"KCN\w+", "potassium"),
    "complement": Family(r"C1Q[ABC]|C1[RS]|C[2-9][AB]?|CF[BDHIP]\w*", "complement"),
    "RNA polymerase": Family(r"POLR\d\w+", "RNA polymerase"),
    "nuclear pore": Family(r"NUP\d+|SEH1L|NDC1|AAAS|RAE1|TPR", "nuclear pore"),
    "mediator": Family(r"MED\d+L?", "mediator"),
    "tRNA synthetase": Family(r"[A-Z]ARS[12AB]?|EPRS1?", "aminoacyl|tRNA ligase"),
    "glutathione transferase": Family(r"M?GST[AMPTOKZ]?\d", "glutathione"),
    "cytochrome P450": Family(r"CYP\d+\w+", "P450|oxygenase|hydroxylase|aromatase|heme"),
    "protocadherin": Family(r"PCDH\w+", "homophilic|cadherin"),
    "immunoglobulin": Family(r"IG[HKL][VCJAGMDE].*", "immunoglobulin|antigen binding"),
    "interferon": Family(r"IFN[ABWEK]\d*", "interferon"),
    "hemoglobin": Family(r"HB[ABDEGMQZ]\d?", "h(a)?emoglobin|oxygen"),
    "centromere": Family(r"CENP[A-Z]", "centromer|kinetochore|CENP"),
}


def family_of(genes: Sequence[str]) -> str | None:
    """The family that most of these genes belong to, if it has `SHARE` of them."""
    counts = {
        name: sum(bool(re.fullmatch(family.symbols, gene)) for gene in genes)
        for name, family in (TUNING | HELD_OUT).items()
    }
    best = max(counts, key=counts.get)
    return best if counts[best] >= SHARE * len(genes) else None


def is_named(family: str, label: str) -> bool:
    return bool(re.search((TUNING | HELD_OUT)[family].words, label, re.IGNORECASE))
