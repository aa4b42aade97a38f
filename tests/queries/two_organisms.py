"""A small graph of yeast and human, which share the symbols ACO1 and IDH1 and all their terms."""

import numpy as np
import pandas as pd

from tests.loader.knowledge.samples import gaf_row
from tests.servers import RELEASE, driver_of, empty, wipe

YEAST, HUMAN = "559292", "9606"
ROOT, METABOLISM, RESPIRATION = "GO:0008150", "GO:0000010", "GO:0000011"
TCA, TRANSLATION, REGULATION = "GO:0000012", "GO:0000013", "GO:0000014"
BINDING, LYASE, OBSOLETE = "GO:0005515", "GO:0000020", "GO:0000030"

YEAST_TCA = ["CIT1", "ACO1", "IDH1", "KGD1", "FUM1", "MDH1"]
HUMAN_TCA = ["CS", "ACO1", "IDH1", "OGDH", "FH", "SDHA"]
RIBOSOME = [f"RPL{n}" for n in range(1, 7)]
YEAST_GENES = YEAST_TCA + RIBOSOME + [f"YY{n}" for n in range(1, 109)]
HUMAN_GENES = HUMAN_TCA + ["TP53"] + [f"HH{n}" for n in range(1, 114)]
ALIASES = {"CIT1": "LYS6|YNR001C", "YY20": "TWIN", "YY21": "TWIN"}


def term(key, name, *lines, namespace="biological_process"):
    return "\n".join(["[Term]", f"id: {key}", f"name: {name}", f"namespace: {namespace}", *lines])


def ontology(release="2024-01-01", without=()):
    function = {"namespace": "molecular_function"}
    terms = [
        term(ROOT, "biological_process"),
        term(METABOLISM, "metabolism", f"is_a: {ROOT}"),
        term(RESPIRATION, "respiration", f"is_a: {METABOLISM}"),
        term(
            TCA,
            "TCA cycle",
            "alt_id: GO:0000099",
            f"is_a: {RESPIRATION}",
            f"relationship: part_of {METABOLISM}",
        ),
        term(TRANSLATION, "translation", f"is_a: {METABOLISM}"),
        term(REGULATION, "regulation of TCA", f"is_a: {ROOT}", f"relationship: regulates {TCA}"),
        term("GO:0003674", "molecular_function", **function),
        term(BINDING, "protein binding", "is_a: GO:0003674", **function),
        term(LYASE, "lyase", "is_a: GO:0003674", f"relationship: part_of {TCA}", **function),
        term(OBSOLETE, "old TCA", "is_obsolete: true"),
    ]
    kept = [text for text in terms if text.split()[2] not in without]
    return "\n\n".join([f"format-version: 1.2\ndata-version: releases/{release}", *kept]) + "\n"


def gaf(taxon, prefix, genes, annotations):
    rows = [
        gaf_row(
            f"{prefix}{genes.index(gene):05}",
            gene,
            key,
            taxon=f"taxon:{taxon}",
            synonyms=ALIASES.get(gene, ""),
            **cells,
        )
        for key, members, cells in [(BINDING, genes, {}), *annotations]
        for gene in members
    ]
    return "!gaf-version: 2.2\n" + "".join(rows)


def yeast_gaf(genes=YEAST_GENES, without=()):
    annotations = [
        (TCA, YEAST_TCA, {}),
        (TRANSLATION, RIBOSOME, {}),
        (LYASE, ["CIT1", "ACO1", "FUM1"], {}),
        (TCA, ["YY1"], {"qualifier": "NOT|involved_in"}),
        (TCA, ["YY2"], {"code": "ND"}),
        (ROOT, ["YY3", "YY4"], {"code": "ND"}),
        (RESPIRATION, ["YY5"], {}),
        (OBSOLETE, ["CIT1", "YY6"], {}),
        (REGULATION, genes[40:], {}),
    ]
    return gaf(YEAST, "P", genes, [row for row in annotations if row[0] not in without])


def links(**members):
    rows = [(gene, evidence) for evidence, genes in members.items() for gene in genes]
    return pd.DataFrame(rows, columns=["gene", "evidence"])


def contrast(genes, seed, **values):
    """Return small values in a seeded order, except for the genes given in `values`."""
    noise = np.random.default_rng(seed).permutation(np.linspace(-1, 1, len(genes)))
    return pd.Series(dict(zip(genes, noise, strict=True)) | values)


def stress():
    up = dict(zip(YEAST_TCA, [9.0, 8.0, 7.0, 6.0, 5.0, 4.0], strict=True))
    down = dict(zip(RIBOSOME, [-9.0, -8.0, -7.0, -6.0, -5.0, -4.0], strict=True))
    columns = {
        "heat": contrast(YEAST_GENES, 1, **up, **down),
        "salt": contrast(YEAST_GENES, 2, **(up | {"CIT1": np.nan, "ACO1": 3.0})),
    }
    return pd.DataFrame(columns).rename_axis("gene").reset_index()


def tumour():
    down = dict(zip(HUMAN_TCA, [-19.0, -18.0, -17.0, -16.0, -15.0, -14.0], strict=True))
    return contrast(HUMAN_GENES, 3, **down).rename("late")


def load_yeast(graph, folder):
    (folder / "onto.obo").write_text(ontology())
    (folder / "sgd.gaf").write_text(yeast_gaf())
    graph.load(folder / "onto.obo", folder / "sgd.gaf")


def load_both(graph, folder):
    load_yeast(graph, folder)
    annotations = [(TCA, HUMAN_TCA, {}), (REGULATION, HUMAN_GENES[6:], {})]
    (folder / "goa.gaf").write_text(gaf(HUMAN, "Q", HUMAN_GENES, annotations))
    (folder / "names.gene_info").write_text(
        "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\tdescription\n"
        "9606\t7157\tTP53\t-\tP53\t-\ttumor protein p53\n"
    )
    graph.load(folder / "goa.gaf", folder / "names.gene_info")
    enzymes = links(
        citrate=["CIT1", "ACO1"],
        isocitrate=["ACO1", "IDH1"],
        oxoglutarate=["IDH1", "KGD1"],
        water=YEAST_GENES[:110],
    )
    graph.load(enzymes, name="enzymes", format="substrates", taxon=YEAST)
    # This would be a shortcut between two of the yeast's enzymes.
    shortcut = links(citrate=["CS"], oxoglutarate=["CS"])
    graph.load(shortcut, name="human_enzymes", format="substrates", taxon=HUMAN)
    graph.load(links(YY10=["CIT1", "ACO1", "YY11"]), name="pairs", format="edges", taxon=YEAST)
    graph.load(links(screen=["CIT1", "YY12"]), name="hits", taxon=YEAST)
    graph.add(stress(), name="stress")
    graph.add(tumour(), name="tumour")
    graph.giga(evidence="go:bp")


def run(connection, cypher, **parameters):
    """Run Cypher with a plain driver, as the lab or Neo4j Browser would."""
    with driver_of(connection) as driver, driver.session() as session:
        return session.run(cypher, parameters).values()


def module_connection(request, lab=None):
    """Return a connection to an empty graph, or to one in which only the Cypher `lab` was run."""
    if RELEASE:
        connection = request.getfixturevalue("connect_to_users_server")("first")
    else:
        connection = {"home": request.getfixturevalue("server_home")}
    if lab:
        wipe(connection)
        run(connection, lab)
    else:
        empty(connection)
    return connection
