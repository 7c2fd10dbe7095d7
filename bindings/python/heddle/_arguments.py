"""A kernel's arguments, as the library takes them. NumPy is imported only when one needs it."""

import numbers
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from heddle import _native
from heddle._errors import ArgumentError

_PLAIN = frozenset({int, float, bool, type(None)})
_ARRAY_PROTOCOLS = "__array_interface__", "__cuda_array_interface__", "__dlpack__", "__array__"


class ByValue(NamedTuple):
    """An array's bytes for a struct or a vector parameter, as in ByValue(numpy.float32([1, 2, 3, 4])) for a float4."""

    array: Any


def _by_value(given: Any) -> object:
    import numpy as np

    from heddle._arrays import on_host
    from heddle._dtypes import host_array

    host = np.frombuffer(given, np.uint8) if isinstance(given, bytes) else on_host(given, "A value")
    return (host_array(np.ascontiguousarray(host)),)


def _array(given: Any) -> object:
    from heddle._arrays import as_it_is

    return as_it_is(given, "A kernel")


def _describe(given: object) -> str:
    if isinstance(given, list | tuple):
        return f"a {type(given).__name__}, which has no type of element as numpy.array(…) has"
    return "a string" if isinstance(given, str) else f"an object of the class {type(given).__name__}"


def _reader_for(given: Any) -> Callable[[Any], object]:
    import ctypes

    import numpy as np

    from heddle._buffers import Buffer
    from heddle._dtypes import host_array
    from heddle._libraries import Library, library_of

    readers: list[tuple[Any, Callable[[Any], object]]] = [
        (Buffer, operator.attrgetter("_handle")),
        (ByValue, lambda given: _by_value(given.array)),
        (numbers.Integral | np.bool_, int),
        (numbers.Real, float),
        (np.void | numbers.Complex, _by_value),
        (ctypes.Structure | ctypes.Union, lambda given: _by_value(bytes(given))),
        (bytes | bytearray, lambda given: _array(memoryview(given))),
        (str, _describe),
    ]
    for kinds, reader in readers:
        if isinstance(given, kinds):
            return reader
    if type(given) is np.ndarray:
        return host_array
    if type(library := library_of(given)) is not Library:
        return library.argument
    return _any_other


def _any_other(given: Any) -> object:
    if any(hasattr(given, name) for name in _ARRAY_PROTOCOLS):
        return _array(given)
    try:
        return _array(memoryview(given))
    except ArgumentError:
        raise
    except TypeError:
        return _describe(given)


_readers: dict[type, Callable[[Any], object]] = {}


def value_of(given: Any) -> Any:
    """See value_in() in native/from_python.hpp."""
    if (reader := _readers.get(type(given))) is None:
        if type(given) in _PLAIN:
            return given
        reader = _readers[type(given)] = _reader_for(given)
    return reader(given)


_native.read_arguments_with(_readers, value_of)
