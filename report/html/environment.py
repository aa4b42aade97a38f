"""The templates' environment, which the report and the web site share."""

from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from annograph.core.text import count, listing, number, probability, sentence
from annograph.report.html.svg import diagram_svg


def environment(*packages: str) -> Environment:
    """Load templates from these packages, and from the report's."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(own) for own in (*packages, "annograph.report.html")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        svg=diagram_svg,
        listing=listing,
        counted=count,
        number=number,
        probability=probability,
        sentence=sentence,
    )
    return templates


def asset(name: str) -> str:
    """Read a script or a style sheet of the report."""
    return (files("annograph.report.html") / "templates" / name).read_text(encoding="utf-8")
