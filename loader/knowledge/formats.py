"""Any file of knowledge, recognised from its content."""

from dataclasses import replace

from annograph.core.errors import InputError, unknown_name
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.core.organisms import canonical_taxon
from annograph.loader.files import InputFile
from annograph.loader.knowledge import gaf, gene_info, gmt, obo, sbml, sif, string

FORMATS = {
    form.name: form
    for form in (
        *(obo.FORMAT, sbml.FORMAT, gaf.FORMAT, gene_info.FORMAT, string.LINKS, string.INFO),
        *(sif.FORMAT, gmt.FORMAT),
    )
}


def read_knowledge(file: InputFile, options: LoadOptions) -> Knowledge:
    """What the file says. The first note names its format."""
    if options.format is None:
        form = next((form for form in FORMATS.values() if form.recognise(file)), None)
        if form is None:
            raise InputError(f"{file.name} is in no known format. Name one with --format.")
    elif (form := FORMATS.get(options.format.lower())) is None:
        raise unknown_name("format", options.format, FORMATS)
    knowledge = form.read(file, options)
    taxon = knowledge.taxon
    if taxon is None and options.taxon and knowledge.kind != "ontology":
        taxon = canonical_taxon(options.taxon)
    notes = (f"Read {file.name} as {form.description}.", *knowledge.notes)
    return replace(knowledge, taxon=taxon, notes=notes)
