"""The commands that work across contrasts."""

from typing import Annotated

from typer import Argument, Context, Typer

from annograph.analysis.registry import SignatureOptions, ValidateOptions
from annograph.cli.parameters import Out, expand_options
from annograph.cli.session import print_message, print_result, store_of
from annograph.core.options import (
    CoexpressionOptions,
    CompareOptions,
    ConsensusOptions,
    Selection,
    SetChoice,
    SimilarOptions,
)

commands = Typer()


@commands.command()
@expand_options
def compare(
    context: Context, selection: Selection, options: CompareOptions, out: Out = None
) -> None:
    """Tabulate the activity of sets against contrasts.

    A cell is an activity score: positive for up, and negative for down. The default evidence is go
    and substrates. For modules, themes and terms, missing runs are computed.

    \b
    Examples:
      annograph compare 'stress/heat*'
      annograph compare 'stress/heat*' --of themes --out themes.xlsx
    """
    from annograph.api import across

    print_result(out, lambda: across.compare(store_of(context), selection, options))


@commands.command()
@expand_options
def consensus(
    context: Context, selection: Selection, options: ConsensusOptions, out: Out = None
) -> None:
    """Test what a group of contrasts shares, or how two differ.

    Each unit's contrasts are averaged, and a group needs three units. The default evidence is go.

    \b
    Examples:
      annograph consensus --where disease=cancer --of genes
      annograph consensus --where disease=cancer --against disease=dementia
    """
    from annograph.api import across

    print_result(out, lambda: across.consensus(store_of(context), selection, options))


@commands.command()
@expand_options
def similar(
    context: Context,
    contrast: Annotated[str, Argument(help="The one to match, as EXPERIMENT/CONTRAST.")],
    selection: Selection,
    options: SimilarOptions,
    out: Out = None,
) -> None:
    """List the stored contrasts most like one, and why.

    Contrasts of other organisms are searched through the loaded orthologs.

    \b
    Example:
      annograph similar stress/heat_15min --remove-shared 1
    """
    from annograph.api import across

    print_result(out, lambda: across.similar(store_of(context), contrast, selection, options))


@commands.command()
@expand_options
def active_in(
    context: Context,
    node: Annotated[str, Argument(metavar="ID", help="The id of a term, substrate or gene set.")],
    options: SetChoice,
    out: Out = None,
) -> None:
    """Score one term or set in every contrast.

    \b
    Example:
      annograph active-in GO:0006099
    """
    from annograph.api import set_scores

    print_result(out, lambda: set_scores.active_in(store_of(context), node, options.source))


@commands.command()
@expand_options
def signature(context: Context, options: SignatureOptions, out: Out = None) -> None:
    """List the genes that lead KSD in a whole group.

    \b
    Example:
      annograph signature --of 'stress/heat*' --against 'stress/cold*'
    """
    from annograph.api import across

    print_result(out, lambda: across.signature(store_of(context), options))


@commands.command()
@expand_options
def validate(
    context: Context, selection: Selection, options: ValidateOptions, out: Out = None
) -> None:
    """Run the KSD paper's checks on your own experiment.

    Selected contrasts that have no samples count as replicates of one another.

    \b
    Example:
      annograph validate 'counts/NaCl*'
    """
    from annograph.api import across

    print_result(out, lambda: across.validate(store_of(context), selection, options))


@commands.command()
@expand_options
def coexpression(context: Context, selection: Selection, options: CoexpressionOptions) -> None:
    """Load correlations across contrasts as a network.

    \b
    Example:
      annograph coexpression stress --name stress-network
    """
    from annograph.api import knowledge

    print_message(knowledge.coexpression(store_of(context), selection, options))
