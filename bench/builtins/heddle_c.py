"""As much of heddle.h as the benchmarks call. HEDDLE_LIBRARY names the library."""

import ctypes
import os
from ctypes import POINTER, byref, c_double, c_int32, c_uint32, c_uint64, c_void_p, sizeof
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

_library = ctypes.CDLL(os.environ["HEDDLE_LIBRARY"])
_library.heddle_last_error.restype = ctypes.c_char_p
_TYPES = {"uint8": 2, "float32": 11}


def _struct(**fields: Any) -> Any:
    return type("Struct", (ctypes.Structure,), {"_fields_": list(fields.items())})


_Array = _struct(buffer=c_void_p, host=c_void_p, count=c_uint64, struct_size=c_uint64, type=c_int32, flags=c_uint32)
_Cells = _struct(size=c_uint64, values=_Array, mask=_Array, nodata=c_double, has_nodata=c_int32)
_Options = _struct(size=c_uint64, k=c_uint32, method=c_int32, labels=_Array)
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


def kmeans(queue: Queue, values: Data, k: int, labels: Data, nodata: float) -> Clusters:
    cells = _Cells(size=sizeof(_Cells), values=_array(values), nodata=nodata, has_nodata=1)
    options = _Options(size=sizeof(_Options), k=k, labels=_array(labels))
    clusters = c_void_p()
    _call("kmeans", queue.handle, byref(cells), byref(options), byref(clusters), None)
    info = _result(_ClustersInfo, "clusters_get_info", clusters)
    result = Clusters(info.centres[: info.count], info.counts[: info.count], info.inertia)
    _library.heddle_clusters_release(clusters)
    return result
