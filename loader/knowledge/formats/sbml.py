"""Metabolic models in SBML with fbc. A gene's substrates are the species in its reactions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import pandas as pd
from lxml import etree

from annograph.core.errors import InputError
from annograph.core.genes import Gene
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.build import build_substrates
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.gene_table import gene_table, locus_names
from annograph.loader.knowledge.taxa import single_taxon
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import check_row_limit

type Element = etree._Element

_GENE_RESOURCE = re.compile(
    r"(?:identifiers\.org/|urn:miriam:)(?:uniprot|ncbigene|ensembl|sgd)[/:]([\w.-]+)$",
    re.IGNORECASE,
)


@dataclass
class _Model:
    compartments: dict[str, str] = field(default_factory=dict)
    species: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By id: the name without its compartment, and the formula."""
    products: dict[str, tuple[dict[str, str], list[str]]] = field(default_factory=dict)
    """By id: the gene product's attributes and the resources in its annotation."""
    reactions: list[tuple[set[str], set[str]]] = field(default_factory=list)
    """For each reaction, the ids of its gene products and of its species."""
    taxon: str | None = None
    release: str | None = None


def recognise(file: InputFile) -> bool:
    return file.head.lstrip().startswith("<") and bool(re.search(r"<(\w+:)?sbml\b", file.head))


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    model = _parse(file)
    taxon = single_taxon(file.name, model.taxon, options)
    genes = {key: _gene(*product, taxon) for key, product in model.products.items()}
    check_row_limit(file.name, sum(len(products) * len(used) for products, used in model.reactions))
    pairs = {
        (genes[product].id, *model.species[species])
        for products, used in model.reactions
        for product in products & genes.keys()
        for species in used & model.species.keys()
    }
    if not pairs:
        raise InputError(
            f"{file.name} links no reaction to a gene with fbc:geneProductAssociation. Save the "
            "model as SBML level 3 with fbc version 2, as COBRApy's write_sbml_model does."
        )
    rows = pd.DataFrame(list(pairs), columns=["gene", "name", "formula"])
    table = gene_table(genes.values())
    return replace(build_substrates(rows), genes=table, taxon=taxon, release=model.release)


def _parse(file: InputFile) -> _Model:
    model = _Model()
    for element in _elements(file):
        attributes = _attributes(element)
        key = attributes.get("id", "")
        match element.tag.rpartition("}")[2]:
            case "model":
                model.taxon, model.release = _about(element)
            case "compartment":
                model.compartments[key] = attributes.get("name", key)
            case "species" if key:
                model.species[key] = _compound(attributes, model.compartments)
            case "geneProduct" if key:
                model.products[key] = attributes, _resources(element)
            case "reaction":
                products = _references(element, "geneProductRef", "geneProduct")
                model.reactions.append(
                    (products, _references(element, "speciesReference", "species"))
                )
        element.clear()
    return model


def _elements(file: InputFile) -> Iterator[Element]:
    """Yield the model's elements as they are parsed. lxml refuses nesting beyond 256 levels."""
    if "<!ENTITY" in file.head:
        raise _entities(file)
    tags = [f"{{*}}{tag}" for tag in ("model", "compartment", "species", "geneProduct", "reaction")]
    try:
        with file.open() as stream:
            parser = etree.iterparse(stream, tag=tags, resolve_entities=False, no_network=True)
            for _, element in parser:
                if element.getroottree().docinfo.doctype:
                    raise _entities(file)
                # Tools keep elements of the same names in their own annotations.
                if "sbml.org/sbml/" in element.tag or "}" not in element.tag:
                    yield element
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{file.name} is cut short, nested too deeply or not well-formed XML "
            f"({error.msg:.200}). Download or export it again."
        ) from None


def _entities(file: InputFile) -> InputError:
    return InputError(
        f"{file.name} has a DOCTYPE, which SBML does not use, and XML entities are never "
        "expanded. Remove the DOCTYPE, or export the model again."
    )


def _attributes(element: Element) -> dict[str, str]:
    """Return an element's attributes without namespaces, which differ between versions of fbc."""
    return {str(name).rpartition("}")[2]: str(value).strip() for name, value in element.items()}


def _references(reaction: Element, tag: str, attribute: str) -> set[str]:
    return {_attributes(child).get(attribute, "") for child in reaction.iter(f"{{*}}{tag}")}


def _resources(element: Element) -> list[str]:
    """Return the URIs that identify an element, without those of homologues, parts and papers."""
    return [
        _attributes(item).get("resource", "")
        for qualifier in ("is", "isEncodedBy", "encodes", "hasTaxon", "occursIn")
        for item in element.iterfind(f"{{*}}annotation//{{*}}{qualifier}//{{*}}li")
    ]


def _about(model: Element) -> tuple[str | None, str | None]:
    taxa = set(re.findall(r"taxonomy[/:](\d+)", " ".join(_resources(model))))
    dates = [(date.text or "").strip()[:10] for date in model.iterfind("{*}annotation//{*}W3CDTF")]
    return taxa.pop() if len(taxa) == 1 else None, max(dates, default="") or None


def _compound(species: dict[str, str], compartments: dict[str, str]) -> tuple[str, str]:
    compartment, formula = species.get("compartment", ""), species.get("chemicalFormula", "")
    name = species.get("name") or _decoded(species["id"]).removeprefix("M_")
    suffixes = [
        f"[{compartment}]",
        f"[{compartments.get(compartment)}]",
        f"_{compartment}",
        f" {formula}",
    ]
    for suffix in suffixes:
        name = name.removesuffix(suffix).strip() or name
    return name or species["id"], formula


def _gene(product: dict[str, str], resources: list[str], taxon: str | None) -> Gene:
    """Make a gene from a gene product, whose symbol may be in its label or its name."""
    key = _decoded(product["id"]).removeprefix("G_") or product["id"]
    label, name = (product.get(field, "").removeprefix("G_") for field in ("label", "name"))
    # An id means nothing outside the model, so a number there may only count the genes.
    if re.sub(r"\W", "_", label) == key or (label and key.isdigit()):
        key = label
    # BiGG writes the Entrez gene 1591 as 1591_AT1, 1591_AT2 and so on, once a transcript.
    gene = re.sub(r"^(\d+)(_AT|\.)\d+$", r"\1", key)
    gene = re.sub(r"^(Y[A-P][LR]\d{3}[WC])_([A-Z])$", r"\1-\2", gene)
    words = [word for word in (label, name) if word and word not in (key, gene) and " " not in word]
    loci = locus_names(words, taxon)
    symbol = next((word for word in words if word not in loci), "")
    xrefs = [found[1] for resource in resources if (found := _GENE_RESOURCE.search(resource))]
    return Gene(gene, symbol, name if " " in name else "", (*xrefs, *loci))


def _decoded(identifier: str) -> str:
    """Decode the character codes in an SBML id, such as __45__ for "-"."""
    return re.sub(r"__(3[3-9]|[4-9]\d|1[01]\d|12[0-6])__", lambda m: chr(int(m[1])), identifier)


FORMAT = Format("sbml", "substrates (an SBML model)", read, recognise, refused_by_add=True)
