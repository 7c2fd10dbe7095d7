"""As much of heddle.h as the benchmarks call. HEDDLE_LIBRARY names the library."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_double, c_int32, c_uint32, c_uint64, c_void_p, sizeof
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

_library = ctypes.CDLL(os.environ["HEDDLE_LIBRARY"])
_library.heddle_last_error.restype = c_char_p
_TYPES = {"uint8": 2, "int32": 5, "float32": 11}


def _struct(**fields: Any) -> Any:
    return type("Struct", (ctypes.Structure,), {"_fields_": list(fields.items())})


_Array = _struct(buffer=c_void_p, host=c_void_p, count=c_uint64, struct_size=c_uint64, type=c_int32, flags=c_uint32)
_Cells = _struct(size=c_uint64, values=_Array, mask=_Array, nodata=c_double, has_nodata=c_int32)
_Layer = _struct(size=c_uint64, values=_Array, mask=_Array, nodata=c_double, has_nodata=c_int32, bands=c_uint32)
_Stack = _struct(size=c_uint64, layers=POINTER(POINTER(_Layer)), layer_count=c_uint64)
_Options = _struct(
    size=c_uint64,
    k=c_uint32,
    method=c_int32,
    labels=_Array,
    scale=c_double,
    offset=c_double,
    initial_centres=c_void_p,
    initial_centre_count=c_uint64,
    precision=c_double,
    max_iterations=c_uint32,
)
_Candidate = _struct(size=c_uint64, implementation=c_char_p, tactic=c_char_p)
_Select = ctypes.CFUNCTYPE(
    c_int32, c_void_p, c_void_p, POINTER(POINTER(_Candidate)), c_uint64, POINTER(c_uint64), POINTER(c_uint64)
)
_SelectorOptions = _struct(
    size=c_uint64,
    policy=c_int32,
    has_workspace_limit=c_int32,
    workspace_limit=c_uint64,
    plan=c_char_p,
    plan_mode=c_int32,
    exhaustive=c_int32,
    budget_seconds=c_double,
    select=_Select,
)
_QueueOptions = _struct(size=c_uint64, units=c_uint32)
_BufferInfo = _struct(size=c_uint64, count=c_uint64, element_size=c_uint64, address=c_uint64)
_ClustersInfo = _struct(
    size=c_uint64,
    count=c_uint32,
    bands=c_uint32,
    centres=POINTER(c_double),
    minima=POINTER(c_double),
    maxima=POINTER(c_double),
    counts=POINTER(c_uint64),
    valid=c_uint64,
    inertia=c_double,
    method=c_int32,
    iterations=c_uint32,
)


def _call(name: str, *arguments: Any) -> None:
    if getattr(_library, f"heddle_{name}")(*arguments) != 0:
        raise RuntimeError(_library.heddle_last_error().decode())


def _result(kind: Any, name: str, *arguments: Any) -> Any:
    result = kind(sizeof(kind)) if issubclass(kind, ctypes.Structure) else kind()
    _call(name, *arguments, byref(result))
    return result


def has_gpu() -> bool:
    return bool(_result(c_uint32, "gpu_count").value)


class Queue:
    def __init__(self, device: str, units: int = 0) -> None:
        opened = _result(c_void_p, "device_open", device.encode())
        self.handle = _result(c_void_p, "queue_create", opened, byref(_QueueOptions(sizeof(_QueueOptions), units)))
        self.units: int = _result(c_uint32, "queue_get_units", self.handle).value


class Buffer:
    """A copy of a host array."""

    def __init__(self, queue: Queue, host: NDArray[Any]) -> None:
        self.handle = _result(
            c_void_p, "buffer_create", queue.handle, _TYPES[host.dtype.name], c_uint64(0), c_uint64(host.size)
        )
        self.address: int = _result(_BufferInfo, "buffer_get_info", self.handle).address
        _call("buffer_upload", self.handle, byref(_array(host)))

    def __del__(self) -> None:
        _library.heddle_buffer_release(self.handle)

    def download(self, host: NDArray[Any]) -> None:
        _call("buffer_download", self.handle, byref(_array(host)))


Data = Buffer | NDArray[Any]


def _array(data: Data) -> Any:
    if isinstance(data, Buffer):
        return _Array(buffer=data.handle)
    return _Array(host=data.ctypes.data, count=data.size, type=_TYPES[data.dtype.name])


def dot(queue: Queue, x: Data, y: Data) -> float:
    result = c_double()
    _call("dot", queue.handle, byref(_array(x)), byref(_array(y)), byref(result), None)
    return result.value


@dataclass(frozen=True)
class Clusters:
    centres: list[float]
    counts: list[int]
    inertia: float
    iterations: int


def _fit(function: str, queue: Queue, cells: Any, options: Any) -> Clusters:
    clusters = c_void_p()
    _call(function, queue.handle, byref(cells), byref(options), byref(clusters), None)
    info = _result(_ClustersInfo, "clusters_get_info", clusters)
    result = Clusters(info.centres[: info.count * info.bands], info.counts[: info.count], info.inertia, info.iterations)
    _library.heddle_clusters_release(clusters)
    return result


def kmeans(queue: Queue, values: Data, k: int, labels: Data, nodata: float) -> Clusters:
    cells = _Cells(size=sizeof(_Cells), values=_array(values), nodata=nodata, has_nodata=1)
    return _fit("kmeans", queue, cells, _Options(size=sizeof(_Options), k=k, labels=_array(labels)))


def kmeans_of_rows(
    queue: Queue, rows: Data, bands: int, labels: Data, start: NDArray[Any] | int, max_iterations: int = 0
) -> Clusters:
    """`start` is rows of float64, or the k of k-means++."""
    layer = _Layer(size=sizeof(_Layer), values=_array(rows), bands=bands)
    stack = _Stack(sizeof(_Stack), ctypes.pointer(ctypes.pointer(layer)), 1)
    options = _Options(size=sizeof(_Options), labels=_array(labels), max_iterations=max_iterations)
    if isinstance(start, int):
        options.k = start
    else:
        options.k, options.initial_centres, options.initial_centre_count = len(start), start.ctypes.data, start.size
    return _fit("kmeans_stack", queue, stack, options)


@contextmanager
def using_tactic(tactic: str) -> Iterator[None]:
    """Has the built-ins take the first candidate of that name."""

    def select(_user: Any, _point: Any, candidates: Any, count: int, permitted: Any, permitted_count: Any) -> int:
        permitted[0] = [candidates[index].contents.tactic.decode() for index in range(count)].index(tactic)
        permitted_count[0] = 1
        return 0

    options = _SelectorOptions(size=sizeof(_SelectorOptions), select=_Select(select))
    selector = _result(c_void_p, "selector_create", byref(options))
    _call("use_selector", selector)
    try:
        yield
    finally:
        _call("use_selector", None)
        _library.heddle_selector_release(selector)
