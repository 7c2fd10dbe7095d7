"""Any array, as a built-in reads it. Only one that is strided, or of a type that the built-ins lack, is copied."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from heddle import _dtypes, _native
from heddle._buffers import Buffer
from heddle._errors import ArgumentError
from heddle._libraries import Lent, is_a, library_of

CELL_TYPES = frozenset(map(np.dtype, ("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8")))


def bare(array: Any) -> Any:
    """Without xarray's labels."""
    return array.data if is_a(array, "xarray", "DataArray") else array


def is_lazy(array: object) -> bool:
    return is_a(array, "dask.array", "Array")


def lend(array: Any) -> Lent:
    array = bare(array)
    if is_lazy(array):
        raise ArgumentError("Only k-means takes a Dask array. Compute it first, or use map_blocks.")
    return library_of(array).lend(array)


def unmasked(array: Lent, what: str) -> Lent:
    """What lies under a mask would pass for a number."""
    if is_a(array, "numpy.ma", "MaskedArray"):
        if np.ma.is_masked(array):
            raise ArgumentError(f"{what} cannot take masked values. Pass the array's filled(), or its data.")
        return np.asarray(array)
    return array


def on_host(array: Any, what: str) -> NDArray[Any]:
    lent = unmasked(lend(array), what)
    if isinstance(lent, Buffer) and lent.queue.device.is_gpu:
        raise ArgumentError(f"{what} needs an array on the host, but got one on {lent.queue.device.id}.")
    return np.asarray(lent)


def as_it_is(array: Any, what: str) -> _native.Array:
    """For one that is written."""
    lent = unmasked(lend(array), what)
    if isinstance(lent, Buffer):
        return lent._handle
    # Some arrays, such as those in files, give a new copy each time, in which a write would be lost.
    if lent is not array and lent.size and lent.flags.writeable and not np.may_share_memory(lent, lend(array)):
        lent = lent.view()
        lent.flags.writeable = False
    return _dtypes.host_array(lent)


def readable(array: Any, types: frozenset[np.dtype[Any]] = CELL_TYPES) -> _native.Array:
    """Other numbers on the host become float64. A mask is left to the caller."""
    array = bare(array)
    lent = lend(library_of(array).contiguous(array))
    if isinstance(lent, Buffer):
        return lent._handle
    dtype = lent.dtype.newbyteorder("=")
    if dtype not in types and (dtype.kind in "biuf" or dtype.name == "bfloat16"):
        dtype = np.dtype(np.float64)
    if dtype == _dtypes.BFLOAT16:
        return _dtypes.host_array(convert(lent, np.float64))
    return _dtypes.host_array(np.require(lent, dtype, ["C", "A", "E"]))


def convert(array: Any, dtype: Any) -> NDArray[Any]:
    """A host array's numbers in another type. As with a kernel's argument, one that does not fit is refused."""
    source = np.require(on_host(array, "A conversion"), requirements=["C", "A", "E"])
    result = np.empty(source.shape, _dtypes.dtype_of(dtype))
    _native.array_convert(_dtypes.host_array(source), _dtypes.host_array(result))
    return result
