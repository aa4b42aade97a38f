"""Migration of a store from an earlier format to the current one.

A step must keep working when later formats arrive, so it uses nothing from `queries`, which follows
the newest format. All steps share one transaction, so a migration is atomic.
"""

import json
from collections.abc import Callable

import neo4j

from annograph.core.monitor import inform, progress
from annograph.store.client import revision
from annograph.store.client.checksums import (
    changed_contrasts,
    compute_link_checksums,
    write_contrast_checksums,
    write_link_checksums,
)
from annograph.store.client.schema import FORMAT
from annograph.store.client.transaction import Transaction, store_cypher

_RESERVED_IN_FORMAT_1 = {"go", "go:bp", "go:mf", "go:cc", "substrates", "all"}


def _to_format_2(tx: Transaction) -> None:
    """Add `current` and related properties to runs, and checksums to values and evidence."""
    described = {}
    stored = tx.row(store_cypher("format_2_names"))
    for text in stored["parameters"]:
        parameters = json.loads(text)
        names = _evidence_names(parameters["evidence"], stored["sources"])
        described[text] = {
            "names": names,
            "evidence": ",".join(names),
            "classic": parameters.get("classic", False),
        }
    tx.run(store_cypher("format_2_runs"), described=described)
    tx.run(store_cypher("format_2_current"))
    tx.run(store_cypher("format_2_backgrounds"))
    write_contrast_checksums(tx, changed_contrasts(tx))
    write_link_checksums(tx, compute_link_checksums(tx))


def _evidence_names(typed: list[str], sources: list[str]) -> list[str]:
    """Split and sort the evidence names, which format 1 stored as the user typed them.

    An item that is a source's name is not split, since a name may contain a comma.
    """
    names = [n.strip() for item in typed for n in ([item] if item in sources else item.split(","))]
    return sorted({n.lower() if n.lower() in _RESERVED_IN_FORMAT_1 else n for n in names})


STEPS: dict[int, Callable[[Transaction], None]] = {2: _to_format_2}
"""For each format, the step that leads to it from the one before."""


def migrate(session: neo4j.Session, prefix: str) -> None:
    """Run the missing migration steps in one transaction that holds the write lock."""
    transaction = session.begin_transaction(revision.REVISING_METADATA, timeout=0)
    locked = revision.lock(transaction, revise=True)
    # Another client may have migrated the store while this one waited for the lock.
    if locked is None or locked.format == FORMAT:
        transaction.rollback()
        return
    tx = Transaction(transaction, prefix, locked.revision)
    with progress("Upgrading the store"):
        for number in range(locked.format + 1, FORMAT + 1):
            STEPS[number](tx)
        tx.run(store_cypher("set_format"), format=FORMAT)
        transaction.commit()
    inform(f"The store was upgraded from format {locked.format} to format {FORMAT}.")
