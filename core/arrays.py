"""Names for the array types that the layers exchange."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.signedinteger[Any]]
type Flags = NDArray[np.bool_]

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    type Sparse = csr_array[np.float64, tuple[int, int]]
else:
    Sparse = Any
