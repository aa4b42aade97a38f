"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from annograph.core import choices
from annograph.core.errors import InputError
from annograph.core.settings import named_folder


def parse_folder(text: str) -> Path:
    """Typer's own paths take an empty name, as from an unset variable, as the current folder."""
    try:
        return named_folder(text, "it")
    except InputError as error:
        raise BadParameter(str(error)) from None


def folder(about: str) -> Any:
    """An option that names a folder."""
    return Option(help=about, metavar="DIR", parser=parse_folder)


Selectors = Annotated[
    list[str] | None,
    Argument(
        metavar="[SELECTOR]...",
        help="EXPERIMENT or EXPERIMENT/CONTRAST, with globs. None means all.",
    ),
]
Where = Annotated[
    list[str] | None, Option(metavar="K=V", help="Keep the contrasts with this metadata.")
]
Out = Annotated[
    Path | None, Option(help="Write the result to a tsv, csv, json, parquet or xlsx file.")
]
Evidence = Annotated[
    list[str] | None,
    Option(
        metavar="E",
        help="go, go:bp, go:mf, go:cc, substrates, all, or a source's name. May be repeated.",
    ),
]
ExcludeCodes = Annotated[
    list[str] | None,
    Option(metavar="CODES", help="Leave out annotations with only these evidence codes: IEA,IEP."),
]
Direction = Annotated[choices.Directions, Option(help="Which end of the ranking.")]
Alpha = Annotated[float, Option(help="The level of significance.")]
Seed = Annotated[int, Option(help="The seed of the random numbers.")]
ClassicGraph = Annotated[
    bool, Option("--classic", help="Use the KSD paper's graph, which links terms through hubs too.")
]
Classic = Annotated[bool, Option("--classic", help="The 2004 paper's search, exactly.")]
MaxSize = Annotated[int, Option(help="The most genes in a module.")]
Permutations = Annotated[int, Option(help="How many shuffled rankings give p_adjusted.")]
Kernel = Annotated[choices.Kernel, Option(help="The graph kernel.")]
C = Annotated[float, Option("--c", help="A term k levels away is linked with weight c^k.")]
Levels = Annotated[int, Option(help="How many levels of the ontology to go up.")]
Top = Annotated[int, Option(help="The length of a top list.")]
AllRows = Annotated[
    bool, Option("--all-rows", help="Give every row, also for more than 20 contrasts.")
]
Force = Annotated[bool, Option("--force", help="Repeat the runs of a batch that are stored.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Compute on this Dask scheduler's workers.")
]
Name = Annotated[str | None, Option(help="The name to store it under. [default: the file's]")]
Taxon = Annotated[
    str | None, Option(help="The organism: an NCBI id or any name. [default: recognised]")
]
Replace = Annotated[bool, Option("--replace", help="Replace what is stored in its place.")]
Report = Annotated[Path, Option(help="The HTML file to write.")]
