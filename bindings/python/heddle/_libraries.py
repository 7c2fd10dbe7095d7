"""The arrays of other libraries, lent with no copy. It imports none of those libraries itself."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heddle import _dtypes, _native, _streams
from heddle._buffers import DLPACK_CPU, Buffer
from heddle._calls import TYPE_NAMES
from heddle._devices import gpu_count
from heddle._errors import ArgumentError
from heddle._queues import Queue

Lent = NDArray[Any] | Buffer
_DLPACK_PINNED, _DLPACK_ON_GPU = 3, (2, 13)


def _borrow(
    owner: object, queue: Queue, dtype: np.dtype[Any], size: int, address: int, is_read_only: bool, is_contiguous: bool
) -> _native.Array:
    number = _dtypes.type_number(dtype)
    array: _native.Array = _native.foreign_array(
        owner, queue, number, dtype.itemsize, size, address, is_read_only, is_contiguous
    )
    return array


def _is_contiguous(shape: tuple[int, ...], strides: Any, step: int) -> bool:
    if strides is None or 0 in shape:
        return True
    return all(
        size == 1 or stride == step * math.prod(shape[axis + 1 :])
        for axis, (size, stride) in enumerate(zip(shape, strides, strict=True))
    )


class Library:
    """Any array with DLPack, the CUDA array interface or NumPy's own protocols. Results on a GPU are buffers."""

    def lend(self, array: Any) -> Lent:
        if isinstance(array, np.ndarray | Buffer):
            return array
        interface = getattr(array, "__cuda_array_interface__", None)
        if interface is not None and (interface.get("stream") or not hasattr(array, "__dlpack__")):
            return self._by_interface(array, interface)
        if hasattr(array, "__dlpack__") and hasattr(array, "__dlpack_device__"):
            return self._by_dlpack(array)
        return np.asarray(array)

    def argument(self, array: Any) -> _native.Array:
        lent = self.lend(array)
        return lent._handle if isinstance(lent, Buffer) else _dtypes.host_array(lent)

    def contiguous(self, array: Any) -> Any:
        """What is still strided is refused later."""
        return array

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        """A new array where `like` is."""
        lent = self.lend(like)
        if isinstance(lent, Buffer):
            return (lent.queue.device.queue if lent._handle.is_foreign else lent.queue).buffer(shape, dtype)
        return np.empty(shape, dtype)

    def place(self, like: Any, host: NDArray[Any]) -> Any:
        """A copy where `like` is, if arithmetic can be done there."""
        return host

    @staticmethod
    def _by_interface(array: Any, interface: dict[str, Any]) -> Buffer:
        if interface.get("mask") is not None:
            raise ArgumentError("Heddle cannot take an array whose CUDA array interface has a mask.")
        shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
        is_contiguous = _is_contiguous(shape, interface.get("strides"), dtype.itemsize)
        address, is_read_only = interface["data"]

        def on_gpu(index: int) -> Buffer:
            stream = interface.get("stream") or 0
            queue = _streams.gpu(index).wrap_stream(0 if stream in _streams.DEFAULT_STREAMS else stream)
            return Buffer(
                _borrow(array, queue, dtype, math.prod(shape), address, is_read_only, is_contiguous), shape, dtype
            )

        # The interface does not say which GPU it is, and the others refuse it.
        for index in range(1, gpu_count()):
            try:
                return on_gpu(index)
            except ArgumentError:
                continue
        return on_gpu(0)

    @staticmethod
    def _by_dlpack(array: Any) -> Lent:
        kind, index = array.__dlpack_device__()
        if kind in (DLPACK_CPU, _DLPACK_PINNED):
            return np.from_dlpack(array)
        if kind not in _DLPACK_ON_GPU:
            raise ArgumentError(
                f"Heddle takes arrays on the CPU or an NVIDIA GPU, but got one on DLPack's device {kind}."
            )
        try:
            capsule = array.__dlpack__(stream=1, max_version=(1, 0))
        except TypeError:
            capsule = array.__dlpack__(stream=1)
        facts = _native.read_dlpack(capsule)
        shape, dtype = tuple(facts["shape"]), _dtypes.dtype_in_dlpack(*facts["type"])
        place = facts["address"], facts["is_read_only"], _is_contiguous(shape, facts["strides"], 1)
        queue = _streams.gpu(index).wrap_stream(0)
        return Buffer(_borrow(facts["owner"], queue, dtype, math.prod(shape), *place), shape, dtype)


class _OnStreams(Library):
    """A library that uses and frees a GPU's memory in the order of its current stream."""

    _MOST_REMEMBERED = 256

    def __init__(self) -> None:
        # Arguments by all that describes them, since a program launches on the same few again and again.
        self._known: dict[object, _native.Array] = {}

    def _on_gpu(self, array: Any, owner: object) -> _native.Array:
        raise NotImplementedError

    def _remember(self, key: object, array: Any) -> _native.Array:
        # It keeps no owner alive, as the launch's own arguments do.
        made = self._on_gpu(array, None)
        if len(self._known) >= self._MOST_REMEMBERED:
            self._known.clear()
        if not made.needs_wait:
            self._known[key] = made
        return made


class Torch(_OnStreams):
    def __init__(self) -> None:
        super().__init__()
        self._torch = torch = sys.modules["torch"]
        names = [*TYPE_NAMES.values(), "complex64", "complex128"]
        self._dtypes = {getattr(torch, name): _dtypes.dtype_of(name) for name in names if hasattr(torch, name)}

    def _dtype(self, tensor: Any) -> np.dtype[Any]:
        if (dtype := self._dtypes.get(tensor.dtype)) is None:
            raise ArgumentError(f"Heddle has no type for a tensor of {tensor.dtype}. Convert it, as with float().")
        return dtype

    def lend(self, array: Any) -> Lent:
        if array.is_cuda:
            return Buffer(self._on_gpu(array, array), tuple(array.shape), self._dtype(array))
        dtype, plain = self._dtype(array), array.detach()
        host: NDArray[Any] = (plain.view(self._torch.int16) if dtype == _dtypes.BFLOAT16 else plain).numpy().view(dtype)
        # Autograd would not learn of a write.
        host.flags.writeable = not array.requires_grad
        return host

    @staticmethod
    def _is_plain(tensor: Any) -> bool:
        return bool(tensor.is_contiguous() and not tensor.is_neg() and not tensor.is_conj())

    def argument(self, array: Any) -> _native.Array:
        if not array.is_cuda:
            return super().argument(array)
        # As Triton asks. torch.cuda.current_stream takes as long as a launch.
        stream = self._torch._C._cuda_getCurrentRawStream(index := array.get_device())
        key = array.data_ptr(), array.numel(), array.dtype, array.requires_grad, self._is_plain(array), index, stream
        return self._known.get(key) or self._remember(key, array)

    def _on_gpu(self, array: Any, owner: object) -> _native.Array:
        index = array.get_device()
        stream = self._torch.cuda.current_stream(index)
        # An external stream has its address for an id. PyTorch never destroys the others.
        address = stream.cuda_stream
        queue = _streams.queue_on(index, address, None if stream.stream_id == address else stream)
        place = array.data_ptr(), array.requires_grad, self._is_plain(array)
        return _borrow(owner, queue, self._dtype(array), array.numel(), *place)

    def contiguous(self, array: Any) -> Any:
        return array.detach().resolve_neg().contiguous()

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        return self._torch.empty(shape, dtype=getattr(self._torch, dtype), device=like.device)

    def place(self, like: Any, host: NDArray[Any]) -> Any:
        return self._torch.tensor(host, device=like.device)


class CuPy(_OnStreams):
    def __init__(self) -> None:
        super().__init__()
        self._cupy = sys.modules["cupy"]
        self._current_stream = self._cupy.cuda.get_current_stream

    def lend(self, array: Any) -> Lent:
        return Buffer(self._on_gpu(array, array), array.shape, array.dtype)

    def argument(self, array: Any) -> _native.Array:
        index = (memory := array.data).device_id
        key = memory.ptr, array.size, array.dtype, array._c_contiguous, index, self._current_stream(index).ptr
        return self._known.get(key) or self._remember(key, array)

    def _on_gpu(self, array: Any, owner: object) -> _native.Array:
        memory = array.data
        stream = self._current_stream(index := memory.device_id)
        queue = _streams.queue_on(index, stream.ptr, stream if type(stream) is self._cupy.cuda.Stream else None)
        return _borrow(owner, queue, array.dtype, array.size, memory.ptr, False, array.flags.c_contiguous)

    def contiguous(self, array: Any) -> Any:
        with array.device:
            return self._cupy.ascontiguousarray(array)

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        with like.device:
            return self._cupy.empty(shape, dtype)

    def place(self, like: Any, host: NDArray[Any]) -> Any:
        with like.device:
            return self._cupy.asarray(host)


def is_a(given: object, module: str, name: str) -> bool:
    """Without importing the module."""
    return isinstance(given, getattr(sys.modules.get(module), name, ()))


_by_type: dict[type, Library] = {}


def library_of(array: object) -> Library:
    if (library := _by_type.get(type(array))) is None:
        kind = Torch if is_a(array, "torch", "Tensor") else CuPy if is_a(array, "cupy", "ndarray") else Library
        library = _by_type[type(array)] = kind()
    return library


def as_buffer(array: Any) -> Buffer:
    """A buffer on the memory of another library's array on a GPU, and on the stream that is current for it."""
    lent = library_of(array).lend(array)
    if not isinstance(lent, Buffer):
        raise ArgumentError("as_buffer needs an array on a GPU. For one on the host, use a device's upload().")
    if lent._handle.is_strided:
        raise ArgumentError("as_buffer needs a contiguous array, but got a strided view. Make a contiguous copy.")
    return lent
