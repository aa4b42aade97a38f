"""AnnData objects and .h5ad files. Only reading a file needs the anndata package."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from annograph.core.arrays import Floats
from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import parameter
from annograph.core.text import listing
from annograph.loader.experiments.samples.scales import StatedScale
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.table import Table, table_from_frame

AnnData = Any
type Matrix = Floats | sparse.csc_array
MAX_VALUES = 10**8
_MARKER_FIELDS = ("names", "scores", "logfoldchanges", "pvals", "pvals_adj")


def is_anndata(source: object) -> bool:
    """Return whether this is an AnnData object, or a file of one."""
    if isinstance(source, InputFile):
        return source.head_bytes.startswith(b"\x89HDF")
    return any(kind.__name__ == "AnnData" for kind in type(source).__mro__)


def read_h5ad(file: InputFile) -> AnnData:
    """Read the AnnData in an .h5ad file."""
    try:
        import anndata
    except ImportError:
        raise InputError(
            f"reading {file.name} needs anndata. Install it: pip install anndata"
        ) from None
    try:
        return anndata.read_h5ad(file.path)
    except Exception as error:  # noqa: BLE001 (h5py and anndata raise all kinds on a damaged file)
        raise InputError(
            f"{file.name} is not a whole, uncompressed .h5ad file ({error}). "
            "Unpack it, or save it again with write_h5ad."
        ) from None


def observations(adata: AnnData) -> pd.DataFrame:
    """Return `obs` as a sample sheet."""
    if not adata.obs_names.is_unique:
        raise InputError("the AnnData has samples of one name. Call obs_names_make_unique() on it.")
    table = table_from_frame(adata.obs.rename_axis(None), "the AnnData's obs")
    key = "obs_names" if "sample" in table.columns else "sample"
    return table.frame.iloc[:, 1:].set_axis(pd.Index(adata.obs_names, name=key))


def variables(adata: AnnData) -> Table:
    """Return `var` as a table, with the genes' names in its first column."""
    return table_from_frame(adata.var.rename_axis(None), "the AnnData's var")


def expression(adata: AnnData, layer: str | None = None) -> tuple[Matrix, StatedScale]:
    """Return `X` or a layer as genes by observations, and the base of scanpy's logarithms."""
    layers = [name for name in adata.layers if name is not None]
    if layer is not None and layer not in layers:
        raise unknown_name("layer of the AnnData", layer, layers)
    if layer is None and adata.X is None:
        raise InputError(
            f"the AnnData has no X. Choose from its layers with {parameter('layer')}: "
            f"{listing(layers) or 'it has none'}."
        )
    if layer is None:
        stored = adata.to_memory().X if adata.isbacked else adata.X
    else:
        stored = adata.layers[layer]
    transposed = stored.T
    values = sparse.csc_array(transposed) if sparse.issparse(stored) else np.asarray(transposed)
    # scanpy does not record which matrix it transformed, and by default that is X.
    logged = adata.uns.get("log1p") if layer is None else None
    return values, StatedScale("log", None if logged is None else logged.get("base") or math.e)


def dense(values: Matrix) -> Floats:
    """Convert genes by samples to a dense array, or raise InputError if it would be too large."""
    genes, samples = values.shape
    if genes * samples > MAX_VALUES:
        raise InputError(
            f"the AnnData has {samples:,} samples of {genes:,} genes, and the limit is "
            f"{MAX_VALUES:,} values. If they are cells, sum them by sample with "
            f"{parameter(replicate='COLUMN')}."
        )
    return np.asarray(values if isinstance(values, np.ndarray) else values.toarray(), np.float64)


def markers(adata: AnnData) -> pd.DataFrame:
    """Return scanpy's stored `rank_genes_groups` in the long format of `rank_genes_groups_df`."""
    stored = adata.uns["rank_genes_groups"]
    fields = {name: pd.DataFrame(stored[name]) for name in _MARKER_FIELDS if name in stored}
    if "names" not in fields:
        raise InputError("the AnnData's rank_genes_groups has no genes. Run it again in scanpy.")
    tables = [
        pd.DataFrame({"group": group} | {name: field[group] for name, field in fields.items()})
        for group in fields["names"]
    ]
    return pd.concat(tables, ignore_index=True).dropna(subset="names").reset_index(drop=True)
