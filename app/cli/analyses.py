"""The commands that analyse contrasts: one for each method of the registry, and `peaks`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Typer

from annograph.analysis.registry import (
    METHODS,
    ActivityOptions,
    AnalysisOptions,
    GigaOptions,
    Method,
)
from annograph.cli.parameters import Out, Without, expand_options
from annograph.cli.session import print_result, store_of
from annograph.core.options import BatchOptions, PeakOptions, Selection
from annograph.core.text import series

commands = Typer()


def method_command[OptionsT: AnalysisOptions](method: Method[OptionsT]) -> Callable[..., None]:
    def command(
        context: Context,
        selection: Selection,
        options: OptionsT,
        batch: BatchOptions,
        out: Out = None,
    ) -> None:
        if isinstance(options, ActivityOptions):
            from annograph.api.activity import activity

            print_result(out, lambda: activity(store_of(context), selection, options, batch))
        else:
            from annograph.api.runner import analyse

            print_result(out, lambda: analyse(store_of(context), method, selection, options, batch))

    unused = ["all_findings"] * (not method.uses_replicates) + ["all_rows"] * (
        not method.stored_rows
    )
    command.__annotations__["options"] = method.options
    command.__annotations__["batch"] = Annotated[BatchOptions, Without(*unused)]
    command.__doc__ = f"""{method.summary}

    The default evidence is {series(method.default_evidence)}.

    \b
    Examples:
      annograph {method.name} airway
      annograph {method.name} 'stress/heat*' --direction up --out result.xlsx
    """
    return expand_options(command)


for _method in METHODS.values():
    commands.command(_method.name)(method_command(_method))


@commands.command()
@expand_options
def peaks(
    file: Annotated[Path, Argument(help="A table with a mass and a statistic for each peak.")],
    linking: PeakOptions,
    options: Annotated[
        GigaOptions, Without("evidence", "exclude_codes", "propagate", "max_evidence")
    ],
    out: Out = None,
) -> None:
    """Find modules of mass peaks. Nothing is stored.

    \b
    Example:
      annograph peaks features.tsv --ion-mode positive --ppm 3
    """
    from annograph.api.functions import analyse_peaks

    print_result(out, lambda: analyse_peaks(file, linking, options))
