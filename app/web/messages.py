"""The messages of one request or job, in the words of the site's forms."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext

from fastapi import Request

from annograph.core.monitor import Advance, Monitor, current_monitor, ignore
from annograph.core.syntax import ShellSyntax

_NOT_OFFERED = {"replace", "write", "timeout", "layer", "all_findings", "all_rows", "max_evidence"}
_FILES = {
    "background": "a background file",
    "samples": "a sample sheet",
    "draft_samples": "Download a draft",
}
"""What stands for the options that are files, which the site takes only as uploads."""


class FormSyntax:
    """Writes parameters as the fields of a form, and keeps them so that a page can offer them."""

    def __init__(self) -> None:
        self.offered: dict[str, Mapping[str, object]] = {}
        """The values of parameters, by the text that stands for them in a message."""
        self.mentioned: set[str] = set()

    def parameter(self, name: str) -> str:
        self.mentioned.add(name)
        return _in_terminal(ShellSyntax().parameter(name)) if name in _NOT_OFFERED else f"“{name}”"

    def arguments(self, values: Mapping[str, object]) -> str:
        self.mentioned.update(values)
        if not _NOT_OFFERED.isdisjoint(values):
            return _in_terminal(ShellSyntax().arguments(values))
        text = ", ".join(_assignment(name, value) for name, value in values.items())
        self.offered[f"“{text}”"] = values
        return f"“{text}”"

    def command(self, name: str, operands: Sequence[str], values: Mapping[str, object]) -> str:
        """Write a command for whoever runs the site, in a terminal."""
        return ShellSyntax().command(name, operands, values)


def _in_terminal(options: str) -> str:
    return f"{options} (in a terminal, and not here)"


def _assignment(name: str, value: object) -> str:
    if name in _FILES:
        return "the genome as background" if value == "genome" else _FILES[name]
    if isinstance(value, Mapping):
        return ", ".join(_assignment(key, item) for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(_assignment(name, item) for item in value)
    return name if value is True else f"{name}={value}"


class Messages(Monitor):
    """Collects messages, each once."""

    syntax: FormSyntax

    def __init__(self) -> None:
        self.syntax, self.texts = FormSyntax(), list[str]()

    def message(self, text: str, level: int) -> None:
        if text not in self.texts:
            self.texts.append(text)

    def progress(self, description: str, total: float | None) -> AbstractContextManager[Advance]:
        return nullcontext(ignore)

    def take_over(self, other: Messages) -> None:
        self.texts += other.texts
        self.syntax = other.syntax


def messages() -> Messages:
    """Return those of the request that is being answered."""
    monitor = current_monitor()
    return monitor if isinstance(monitor, Messages) else Messages()


async def collecting_messages(request: Request) -> AsyncIterator[None]:
    """Give a request its own messages, and cancel its work if the client goes away."""

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        await asyncio.to_thread(monitor.cancel)

    with Messages() as monitor:
        watcher = asyncio.create_task(watch())
        try:
            yield
        finally:
            watcher.cancel()
