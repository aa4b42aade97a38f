"""The files that users send, kept in temporary folders, and the options for reading them."""

import re
import secrets
import shutil
import threading
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, BinaryIO, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from annograph.core.errors import InputError, UnknownNameError
from annograph.core.options import ADD_ONLY, AddOptions
from annograph.loader.experiments.samples.anndata import is_anndata
from annograph.loader.tables.input_file import InputFile, at_most_bytes
from annograph.web.limits import MAX_UNPACKED
from annograph.web.parameters import metadata

KEPT_UPLOADS = 30
READING = {
    field.name: field
    for field in fields(AddOptions)
    # An annotation in quotes marks an option that can be a path.
    if not isinstance(field.type, str) and field.name not in (*ADD_ONLY, "replace", "layer")
}
"""The options of `add` that a client may give."""

type Files = Mapping[str, tuple[str, BinaryIO]]
"""The name and content of the `table`, and perhaps of its `background` and `samples`."""


class _Reading(BaseModel):
    model_config = ConfigDict(extra="forbid")

    background: Literal["genome"] | None = Field(
        None, description="Use every annotated gene as the background, in place of a file."
    )

    meta: list[str] = Field([], description="Metadata of the experiment, as KEY=VALUE.")

    @model_validator(mode="before")
    @classmethod
    def _without_blank_fields(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = {k: [*filter(None, v)] if isinstance(v, list) else v for k, v in given.items()}
        return {name: value for name, value in given.items() if value != ""}


def _declared(name: str) -> Any:
    own = READING[name]
    about, is_repeated = own.metadata["description"], own.default == ()
    default: Any = Field([] if is_repeated else own.default, description=about)
    return list[str] if is_repeated else own.type, default


if TYPE_CHECKING:
    Reading = _Reading
else:
    Reading = create_model("Reading", __base__=_Reading, **{n: _declared(n) for n in READING})


class Upload:
    """A table with its other files, in a folder that only the site's own user can read."""

    def __init__(self, files: Files) -> None:
        self.id = secrets.token_urlsafe(12)
        self._folder = TemporaryDirectory(prefix="annograph-upload-")
        try:
            self.paths = {role: self._save(role, *file) for role, file in files.items()}
        except BaseException:
            self.delete()
            raise

    def pass_to[T](self, method: Callable[..., T], reading: Reading, **more: object) -> T:
        """Call a method of `Graph` that takes a table and `add`'s keywords.

        Only files that were uploaded are named by a path.
        """
        files = {role: path for role, path in self.paths.items() if role != "table"}
        if reading.background and "background" in files:
            raise InputError("the background is either a file or the genome. Give one.")
        options = reading.model_dump(exclude_defaults=True)
        options["meta"] = {key: values[-1] for key, values in metadata(reading.meta).items()}
        with at_most_bytes(MAX_UNPACKED):
            return method(self.paths["table"], **files | options | more)

    def delete(self) -> None:
        self._folder.cleanup()

    def _save(self, role: str, name: str, content: BinaryIO) -> Path:
        name = re.sub(r"[\x00-\x1f]", "", re.split(r"[/\\]", name)[-1]).lstrip(". ")[-60:]
        path = Path(self._folder.name, role, name or role)
        path.parent.mkdir()
        with path.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        # HDF5 can refer to other files, which would then be read from the server's disk.
        if is_anndata(InputFile(path)):
            raise InputError(f"the site reads no HDF5 file. Add {path.name} with `annograph add`.")
        return path


class Uploads:
    """The latest uploads, by their ids."""

    def __init__(self) -> None:
        self._lock, self._kept = threading.Lock(), dict[str, Upload]()

    def add(self, files: Files) -> Upload:
        upload = Upload(files)
        with self._lock:
            self._kept[upload.id] = upload
            for old in list(self._kept)[:-KEPT_UPLOADS]:
                self._kept.pop(old).delete()
        return upload

    def find(self, upload: str) -> Upload:
        with self._lock:
            if upload not in self._kept:
                raise UnknownNameError("that upload is no longer kept. Send the table again.")
            self._kept[upload] = self._kept.pop(upload)
            return self._kept[upload]

    def delete_all(self) -> None:
        for upload in self._kept.values():
            upload.delete()
