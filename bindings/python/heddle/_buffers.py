"""Memory on a device."""

import math
import operator
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from heddle import _dtypes, _native, _streams
from heddle._calls import Closable, interruptibly
from heddle._errors import ArgumentError
from heddle._queues import Queue

Shape = int | Sequence[int]
DType = DTypeLike
"""NumPy's, or "bfloat16"."""

DLPACK_CPU, DLPACK_CUDA = 1, 2
_BRIEF_BYTES = 2**28


def _sizes_of(shape: Shape) -> tuple[int, ...]:
    sizes = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
    if min(sizes, default=0) < 0:
        raise ArgumentError(f"A buffer's sizes cannot be negative, but are {sizes}.")
    return sizes


class _Lease:
    """Keeps memory that another library has been given, until that library's default stream has drained."""

    def __init__(self, array: _native.Array) -> None:
        self._array = array
        device = array.queue.device
        self._default = _streams.queue_on(_streams.index_of(device), 0) if device.is_gpu else None

    def __del__(self, wait: Any = _native.queue_wait) -> None:
        try:
            if self._default is not None:
                wait(self._default._handle)
        # A release is quiet, also after a fault or a fork.
        except Exception:
            pass


class Buffer(Closable):
    """Contiguous memory on a device, from a queue's buffer() or upload(). Its copies and fills run on that queue.

    torch.from_dlpack and cupy.asarray take a GPU's with no copy, and numpy.asarray the CPU's.
    """

    _handle: _native.Array
    _lease: _Lease | None = None

    def __init__(self, array: _native.Array, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self._handle = array
        self.queue: Queue = array.queue
        self.shape = shape
        self.dtype = dtype

    @classmethod
    def _adopt(cls, handle: object, queue: Queue) -> Self:
        info = _native.buffer_get_info(handle)
        dtype = _dtypes.dtype_in_library(info["type"], info["element_size"])
        return cls(_native.buffer_array(handle, queue, None), (info["count"],), dtype)

    @classmethod
    def _allocate(cls, queue: Queue, shape: Shape, dtype: DType) -> Self:
        sizes, known = _sizes_of(shape), _dtypes.dtype_of(dtype)
        handle = _native.buffer_create(queue._handle, _dtypes.type_number(known), known.itemsize, math.prod(sizes))
        return cls(_native.buffer_array(handle, queue, None), sizes, known)

    @classmethod
    def _copy_of(cls, queue: Queue, array: Any) -> Self:
        from heddle._arrays import on_host

        host = on_host(array, "An upload")
        buffer = cls._allocate(queue, host.shape, host.dtype)
        buffer.upload(host)
        return buffer

    def __repr__(self) -> str:
        return f"<Buffer of {self.shape} {self.dtype} on {self.queue.device.id}>"

    def __copy__(self) -> Self:
        return self._copy_of(self.queue, self.download())

    def __deepcopy__(self, _: object) -> Self:
        return self.__copy__()

    def __len__(self) -> int:
        return self.shape[0] if self.shape else 1

    @property
    def ndim(self) -> int:
        """The length of its shape."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """Its number of elements."""
        return math.prod(self.shape)

    @property
    def address(self) -> int:
        """On the device."""
        return int(_native.buffer_get_info(self._handle.buffer)["address"])

    def view(self, first: int, count: int) -> Self:
        """So many elements from the one at a flat index on. It shares the memory."""
        part = _native.buffer_view(self._handle.buffer, first, count)
        return type(self)(_native.buffer_array(part, self.queue, self._handle), (count,), self.dtype)

    def reshape(self, shape: Shape) -> Self:
        """It shares the memory."""
        if math.prod(sizes := _sizes_of(shape)) != self.size:
            raise ArgumentError(f"Cannot give a buffer of {self.size} elements the shape {sizes}.")
        return type(self)(self._handle, sizes, self.dtype)

    def upload(self, array: Any) -> None:
        """From a host array of its type and size, which may be changed on return."""
        from heddle._arrays import on_host

        self._copy(_native.buffer_upload, self._writable(), np.ascontiguousarray(on_host(array, "An upload")))

    def download(self, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Into a new array, or into one of its type and size."""
        host = np.empty(self.shape, self.dtype) if out is None else out
        if not isinstance(host, np.ndarray):
            raise ArgumentError(f"A download needs a NumPy array to write into, but got a {type(host).__name__}.")
        self.queue._drain()
        self._copy(_native.buffer_download, self._handle.buffer, host)
        return host

    def _copy(self, copy: Any, handle: object, host: NDArray[Any]) -> None:
        interruptibly(lambda: copy(handle, _dtypes.host_array(host)), host.nbytes < _BRIEF_BYTES)

    def fill(self, value: Any) -> None:
        """Queues the setting of every element to a value, which is converted as a kernel's argument is."""
        from heddle._arguments import value_of

        _native.buffer_fill(self._writable(), value_of(value))

    def _writable(self) -> object:
        if self._handle.is_read_only:
            raise ArgumentError("Cannot write to a buffer of a read-only array.")
        return self._handle.buffer

    def _lend(self) -> _Lease:
        self._lease = self._lease or _Lease(self._handle)
        return self._lease

    def _interface(self) -> dict[str, Any]:
        self._lend()
        data = self.address if self.size else 0, self._handle.is_read_only
        return {"version": 3, "shape": self.shape, "typestr": self.dtype.str, "descr": self.dtype.descr, "data": data}

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if not self.queue.device.is_gpu:
            raise AttributeError("A buffer of the CPU has no CUDA array interface.")
        # Some consumers, PyTorch among them, ignore the stream.
        self.queue._drain()
        return self._interface() | {"strides": None, "stream": None}

    @property
    def __array_interface__(self) -> dict[str, Any]:
        if self.queue.device.is_gpu:
            raise ArgumentError("NumPy cannot reach a buffer on a GPU. Use its download().")
        return self._interface()

    def __dlpack_device__(self) -> tuple[int, int]:
        device = self.queue.device
        return (DLPACK_CUDA, _streams.index_of(device)) if device.is_gpu else (DLPACK_CPU, 0)

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        kind, index = self.__dlpack_device__()
        if kind == DLPACK_CUDA and (stream is None or stream in _streams.DEFAULT_STREAMS):
            _streams.queue_on(index, 0).after(self.queue.record())
        elif kind == DLPACK_CUDA and stream not in (-1, self.queue.cuda_handles.stream):
            self.queue._drain()
        code, bits = _dtypes.dlpack_type(self.dtype)
        offer = _native.offer_dlpack(
            self._lend(), self.address, self.shape, code, bits, kind, index, self._handle.is_read_only
        )
        return offer.__dlpack__(**options)
