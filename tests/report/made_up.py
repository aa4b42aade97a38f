"""Simulated findings of any size, and names that look like markup or formulas."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from annograph.analysis.registry import ACTIVITY, GIGA, IGA, KSD, METHODS, GigaOptions
from annograph.core.measurements import MappedRows, Measurements
from annograph.core.ranking import Ranking
from annograph.core.results import (
    MAPPING_COLUMNS,
    RUN_KEY,
    Findings,
)

AWKWARD = [
    "</script><b>x",
    "=1+1",
    "$a_1$ & $\\b$",
    '5\'-"UTR"',
    "<img src=x>",
    "{{7*7}}]]>",
]
_WORDS = ["ribosome", "translation", "mitochondrial", "respiratory", "chain", "of", "NAD(+)"]


def module_row(rng, direction="up", number=1, genes=None, label=None, nodes=12):
    genes = genes or [f"G{i}" for i in rng.choice(900, rng.integers(3, 30), replace=False)]
    ids = rng.choice(200, nodes, replace=False)
    names = [term_name(i) for i in ids]
    names[0] = label or names[0]
    links = [range(len(genes))] + [
        sorted(rng.choice(len(genes), rng.integers(2, len(genes) + 1), replace=False))
        for _ in names[1:]
    ]
    effects = np.sort(rng.uniform(0.5, 4, len(genes)))[::-1] * (-1 if direction == "down" else 1)
    return {
        "direction": direction,
        "module": number,
        "label": names[0],
        "size": len(genes),
        "connected": len(genes),
        "threshold": 100,
        "universe": 900,
        "log10_p": -40.0 / number,
        "p_adjusted": number / 1001,
        "p_labels": np.nan,
        "anchor": genes[0],
        "genes": genes,
        "input_ids": [f"id-{gene}" for gene in genes],
        "evidence": names,
        "family": number == 2,
        "effects": effects.tolist(),
        "evidence_ids": [f"T:{i}" for i in ids],
        "links": [" ".join(map(str, link)) for link in links],
        "other_names": names[1:4],
    }


def term_name(term):
    return " ".join(_WORDS[term * k % len(_WORDS)] for k in range(1, 2 + term % 6)) + f" {term}"


def _iga_rows(rng, direction, sets):
    terms = rng.choice(np.arange(20, 200), sets, replace=False)
    for position, term in enumerate(terms):
        hits = [f"G{(term * 4 + i) % 900}" for i in range(rng.integers(3, 40))]
        p = -30.0 / (position + 1)
        theme = term_name(terms[position - position % 3])
        sizes = len(hits) + 10, len(hits), 100, 900
        yield direction, f"T:{term}", term_name(term), theme, *sizes, p - 1, p, 10**p, hits, np.nan


def _ksd_rows(rng, direction, top):
    for kind in ("gene", "term"):
        for rank, i in enumerate(rng.choice(200, top, replace=False), start=1):
            name, given = (f"G{i}", f"id-G{i}") if kind == "gene" else (term_name(i), "")
            annotation_rank = int(rng.integers(1, 900))
            depth, z = 0.3 - rank / 1e5, np.nan if kind == "gene" else 9 / rank
            yield direction, kind, f"T:{i}", name, given, depth, rank, 1.0, 5, annotation_rank, z


def measurements(contrasts, symbols=None):
    """Give G0 to G999 falling values, of which 200 are significant, and add three odd rows."""
    symbols = symbols or [f"G{i}" for i in range(1000)]
    genes = pd.DataFrame({"gene_id": symbols, "symbol": symbols, "name": ""}).assign(
        identifiers=[[f"id-{symbol}", f"ENSG{i:011}.4"] for i, symbol in enumerate(symbols)],
        aliases=[[f"OLD{i}"] for i in range(len(symbols))],
    )
    others = pd.DataFrame(
        [
            ("", "damaged", "", ["1-Mar"]),
            ("", "ambiguous", "TWIN1;TWIN2", ["twin"]),
            (symbols[5], "duplicate", "", ["probe-5"]),
        ],
        columns=["symbol", "status", "candidates", "identifiers"],
    )
    rows, values = (
        MappedRows(genes, np.ones(len(genes), bool), others),
        np.linspace(5, -4.99, len(genes)),
    )
    padj = np.where(np.abs(values) > 4, 10 ** (-30 * np.abs(values)), 0.5)
    odd = Ranking(np.array([7.0, -1.0, 0.25]), np.ones(3), np.ones(3))
    return [
        Measurements(rows, Ranking(values * (1 + i), values / 2, padj), odd, None)
        for i in range(contrasts)
    ]


def findings(contrasts=1, modules=6, sets=20, top=12, methods=("giga", "iga", "ksd")):
    rng = np.random.default_rng(0)
    names = [f"time {i}" for i in range(contrasts)]
    giga, iga, ksd, runs = [], [], [], []
    options = {"giga": GigaOptions(evidence="go", seed=7)}
    options |= {name: METHODS[name].options(evidence="go") for name in ("iga", "ksd")}
    source = {"name": "go-basic", "kind": "ontology", "release": "2022-05-16", "sha256": "ab" * 32}
    for key in [("stress", name) for name in names]:
        for direction in ("up", "down"):
            rows = [module_row(rng, direction, number + 1) for number in range(modules)]
            giga += [(*key, *row.values()) for row in rows]
            iga += [(*key, *row) for row in _iga_rows(rng, direction, sets)]
            ksd += [(*key, *row) for row in _ksd_rows(rng, direction, top)]
            runs += [
                (
                    *key,
                    direction,
                    method,
                    "0.1.0",
                    asdict(options[method]),
                    [
                        source,
                        source | {"name": "sgd", "kind": "annotations", "release": "2022-05-17"},
                    ],
                )
                for method in methods
            ]
    mapping = [("stress", f"id-G{i}", f"g{i}", f"G{i}", "xref", "mapped", "") for i in range(1000)]
    mapping.append(("stress", "1-Mar", "", "", "", "damaged", ""))
    dag = [
        (f"T:{i}", term_name(i), f"T:{parent}", term_name(parent), relation)
        for i in range(1, 200)
        for parent, relation in {i // 4: "part_of", i // 3: "is_a"}.items()
    ]
    about = {"organism": "yeast", "statistic": "t", "measured": 1000, "has_effects": True}
    about |= {"collapse": "strongest", "genome": False}
    on_go = {"run_evidence": "go", "classic": False}
    made = Findings(
        contrasts=pd.DataFrame(
            {"experiment": "stress", "contrast": names, "significant": None, **about}
        ),
        results={
            "giga": pd.DataFrame(giga, columns=RUN_KEY + GIGA.column_names).assign(**on_go),
            "iga": pd.DataFrame(iga, columns=RUN_KEY + IGA.column_names).assign(**on_go),
            "ksd": pd.DataFrame(ksd, columns=RUN_KEY + METHODS["ksd"].column_names).assign(**on_go),
            "activity": pd.DataFrame(columns=RUN_KEY + ACTIVITY.column_names),
        },
        methods=(GIGA.info, IGA.info, KSD.info, ACTIVITY.info),
        outdated=pd.DataFrame(),
        runs=pd.DataFrame(
            runs, columns=[*RUN_KEY, "method", "version", "parameters", "sources"]
        ).assign(evidence="go", classic=False, held_back=None, skipped_sets=0, collection="go"),
        mapping=pd.DataFrame(mapping, columns=["experiment", *MAPPING_COLUMNS]),
        dag=pd.DataFrame(dag, columns=["child", "child_name", "parent", "parent_name", "relation"]),
        notes={"stress": ["Ranked by the column t."]},
        measurements=measurements(contrasts),
    )
    return compared(made)


def comparison(made):
    """Make a table like that of `compare`, with a row for each label of a module."""
    rows = made.giga.drop_duplicates("label")[["label", "genes"]].reset_index(drop=True)
    columns = made.contrasts["experiment"] + "/" + made.contrasts["contrast"]
    scores = np.random.default_rng(2).normal(0, 5, (len(rows), len(columns)))
    return rows.join(pd.DataFrame(scores, columns=columns))


def compared(made):
    """Add the table behind a report's heatmap to the findings."""
    several = len(made.contrasts) > 1 and len(made.giga)
    return replace(made, comparisons={"sets": ("go", comparison(made))} if several else {})


def with_regulators(made, scores, p_labels=np.nan):
    """Add a run of activity to the first contrast, with a row for each name in `scores`."""
    rows = pd.DataFrame({"name": list(scores), "score": list(scores.values())})
    rows = rows.assign(
        **made.contrasts.iloc[0][["experiment", "contrast"]],
        direction=np.where(rows["score"] < 0, "down", "up"),
        id=rows["name"],
        size=20,
        effect=rows["score"] / 9,
        p_labels=p_labels,
        genes=[[f"G{990 + i}", "G1"] for i in range(len(rows))],
        run_evidence="regulators",
        classic=False,
    )
    run = made.runs.head(1).assign(
        method="activity",
        evidence="regulators",
        collection="regulators",
        parameters=[asdict(ACTIVITY.options(evidence="regulators"))],
        held_back=None if np.isnan(p_labels) else 3,
    )
    runs = pd.concat([made.runs, run])
    return replace(made, results={**made.results, "activity": rows}, runs=runs)


def awkward_findings():
    """Make two contrasts in which every kind of name is one of `AWKWARD`."""
    made = findings(contrasts=2, modules=2, sets=6, top=6)
    names = {"stress": AWKWARD[0], "time 0": "../" + AWKWARD[2], "time 1": AWKWARD[4]}
    for table in (made.contrasts, made.giga, made.iga, made.ksd, made.runs, made.mapping):
        for column in {"experiment", "contrast"} & set(table):
            table[column] = table[column].map(names)
    rng = np.random.default_rng(1)
    for index, row in made.giga.iterrows():
        awkward = module_row(rng, row["direction"], row["module"], AWKWARD, AWKWARD[index % 6])
        for column, value in awkward.items():
            made.giga.at[index, column] = value
    for table, column in ((made.iga, "name"), (made.ksd, "name"), (made.dag, "child_name")):
        table[column] = np.resize(AWKWARD, len(table))
    made.contrasts["statistic"] = made.contrasts["organism"] = AWKWARD[0]
    made.notes[AWKWARD[0]] = AWKWARD
    for table in (made.giga, made.iga, made.ksd):
        table["run_evidence"] = AWKWARD[4]
    made.runs["evidence"] = AWKWARD[4]
    made.contrasts[f"meta_{AWKWARD[0]}"] = AWKWARD[1:3]
    made = replace(made, measurements=measurements(2, AWKWARD))
    return with_regulators(compared(made), dict.fromkeys(AWKWARD, 5.0))
