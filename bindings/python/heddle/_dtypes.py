"""Between NumPy's types and the library's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from heddle import _native
from heddle._calls import TYPE_NAMES, TYPE_NUMBERS
from heddle._errors import ArgumentError

STRUCT = TYPE_NUMBERS["struct"]
# NumPy has no bfloat16, so its bits are a struct of one field.
BFLOAT16 = np.dtype([("bfloat16", np.uint16)])

_numbers = {np.dtype(name): number for number, name in TYPE_NAMES.items() if name not in ("bfloat16", "struct")}
_numbers[BFLOAT16] = TYPE_NUMBERS["bfloat16"]
_DLPACK_CODES = {"i": 0, "u": 1, "f": 2, "V": 4, "b": 6}


def dtype_of(given: Any) -> np.dtype[Any]:
    return BFLOAT16 if isinstance(given, str) and given == "bfloat16" else np.dtype(given)


def type_number(dtype: np.dtype[Any]) -> int:
    if (number := _numbers.get(dtype)) is not None:
        return number
    if dtype.name == "bfloat16":
        return _numbers[BFLOAT16]
    # A complex number is a struct of two, as is CUDA's.
    if dtype.kind in "Vc" and dtype.isnative and not dtype.hasobject:
        return STRUCT
    raise ArgumentError(f"Heddle has no type for an array of {dtype}. Convert it, as with astype(float).")


def dtype_in_library(number: int, size: int) -> np.dtype[Any]:
    return np.dtype(f"V{size}") if number == STRUCT else dtype_of(TYPE_NAMES[number])


def dlpack_type(dtype: np.dtype[Any]) -> tuple[int, int]:
    if type_number(dtype) == STRUCT and dtype.kind != "c":
        raise BufferError("DLPack has no type for a struct.")
    return _DLPACK_CODES.get(dtype.kind, 5), 8 * dtype.itemsize


def dtype_in_dlpack(code: int, bits: int, lanes: int) -> np.dtype[Any]:
    for dtype in (*_numbers, np.dtype("c8"), np.dtype("c16")):
        if (*dlpack_type(dtype), 1) == (code, bits, lanes):
            return dtype
    raise ArgumentError(f"Heddle has no type for DLPack's code {code}, with {bits} bits and {lanes} lanes.")


def host_array(array: NDArray[Any]) -> _native.Array:
    made: _native.Array = _native.host_array(array, type_number(array.dtype))
    return made
