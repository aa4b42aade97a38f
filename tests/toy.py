"""A made-up organism of 200 genes, in which the first ten share a process and lead the ranking."""

import numpy as np
import pandas as pd

GENES = 200
PLANTED = [f"TOY{n}" for n in range(10)]
ROOTS = {"P": "GO:0008150", "F": "GO:0003674"}
NAMESPACES = {"P": "biological_process", "F": "molecular_function"}


def process(number):
    return f"GO:10000{number:02}"


def function(number):
    return f"GO:20000{number:02}"


def obo(terms=None, release="2030-01-01"):
    """`terms` maps an id to its aspect and its further lines."""
    if terms is None:
        terms = {process(90): ("P", [f"is_a: {ROOTS['P']}"])}
        for n in range(20):
            terms[process(n)] = "P", [f"is_a: {process(90) if n < 2 else ROOTS['P']}"]
        for n in range(12):
            terms[function(n)] = "F", [f"is_a: {function(n // 3 - 1) if n > 2 else ROOTS['F']}"]
    stanzas = [
        "\n".join(
            [
                "[Term]",
                f"id: {term}",
                f"name: term {term[3:]}",
                f"namespace: {NAMESPACES[a]}",
                *lines,
            ]
        )
        for term, (a, lines) in ({root: (a, []) for a, root in ROOTS.items()} | terms).items()
    ]
    return (
        f"format-version: 1.2\ndata-version: releases/{release}\n\n" + "\n\n".join(stanzas) + "\n"
    )


def gaf_row(gene, term, code="IDA", qualifier="", aliases="", taxon=9606, symbol=None):
    aspect = "F" if term.startswith("GO:2") or term == ROOTS["F"] else "P"
    about = [
        "UniProtKB",
        f"P{10000 + gene}",
        symbol or f"TOY{gene}",
        qualifier,
        term,
        "PMID:1",
        code,
    ]
    return "\t".join(
        [*about, "", aspect, "", aliases, "protein", f"taxon:{taxon}", "20300101", "X", "", ""]
    )


def gaf(*more, genes=range(GENES), taxon=9606):
    rows = [
        gaf_row(n, term, taxon=taxon)
        for n in genes
        for term in (process(n // 10), function(n % 12), function(n * n % 7))
    ]
    return "\n".join(["!gaf-version: 2.2", *rows, *more]) + "\n"


def ensembl(gene):
    return f"ENSG{gene:011}"


def gene_info(genes=range(GENES)):
    rows = [
        f"9606\t{5000 + n}\tTOY{n}\t-\tOLD{n}\tEnsembl:{ensembl(n)}\t1\t-\tgene {n}\tprotein-coding"
        + "\t-" * 6
        for n in genes
    ]
    return "\n".join(["#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs", *rows]) + "\n"


def entrez_gmt():
    """Sets of ten that are named by Entrez id, and so need `gene_info`."""
    sets = [
        [f"set{k}", "", *(str(5000 + n) for n in range(10 * k, 10 * k + 10))] for k in range(20)
    ]
    return "".join("\t".join(row) + "\n" for row in sets)


def alias_sif():
    """A chain through all genes, named by their former symbols."""
    return "".join(f"OLD{n}\tpp\tOLD{n + 1}\n" for n in range(GENES - 1))


def scores(seed=0, group=0):
    values = np.random.default_rng(seed).normal(size=GENES)
    values[10 * group : 10 * group + 10] += 8
    return pd.Series(values, index=[f"TOY{n}" for n in range(GENES)], name="t")


def contrasts(count):
    return pd.DataFrame({f"c{n}": scores(n, n % 20) for n in range(count)})


def picture(graph):
    """Everything that is stored, but for the counter of writes, in a form that compares."""
    nodes = graph.query(
        "MATCH (n) WHERE NOT n:AnnographStore RETURN elementId(n) AS id, properties(n) AS p"
    )
    links = graph.query(
        "MATCH (a)-[r]->(b) RETURN elementId(a) + type(r) + elementId(b) AS id, properties(r) AS p"
    )
    return sorted(repr((key, sorted(p.items()))) for t in (nodes, links) for key, p in t.to_numpy())
