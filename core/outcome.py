"""What `load` and `add` say of each thing that they were given."""

from dataclasses import dataclass, field


@dataclass(repr=False)
class Outcome:
    name: str
    """Of the source or experiment."""
    status: str
    """loaded, added, replaced or unchanged."""
    notes: list[str] = field(default_factory=list)
    """What was read, chosen and mapped."""

    def __repr__(self) -> str:
        return "\n  ".join([f"{self.name}: {self.status}.", *self.notes])
