"""Queues and events."""

from typing import TYPE_CHECKING, Any, NamedTuple

from heddle import _native
from heddle._calls import Closable

if TYPE_CHECKING:
    from heddle._buffers import Buffer, DType, Shape
    from heddle._devices import Device


class CudaHandles(NamedTuple):
    """Addresses, for other CUDA code. They are the queue's for as long as it lives."""

    stream: int
    context: int
    green_context: int


class Event(Closable):
    """A point in a queue's work, from Queue.record."""

    def __init__(self, handle: object) -> None:
        self._handle = handle

    @property
    def is_done(self) -> bool:
        """Whether the work before it has finished."""
        return bool(_native.event_is_done(self._handle))

    def wait(self) -> None:
        """Returns when it is done."""
        _native.event_wait(self._handle)

    def ms_since(self, start: "Event") -> float:
        """Waits for both events, which belong to one device."""
        start.wait()
        self.wait()
        return float(_native.event_elapsed_ms(start._handle, self._handle))


class Queue(Closable):
    """Runs work in order, on a device or a partition. Those make it."""

    # Whether the library that owns its stream uses and frees memory in that stream's order.
    _orders_its_owner = False
    _stream_owner: object = None

    def __init__(self, handle: object, device: "Device", is_wrapped: bool = False) -> None:
        self._handle = handle
        self._is_wrapped = is_wrapped
        self.device = device
        # The host arrays of launches that have not been waited for.
        self._owed: dict[object, object] = {}

    def __repr__(self) -> str:
        return f"<Queue on {self.device.id}>"

    @property
    def units(self) -> int:
        """Its SMs or threads."""
        return int(_native.queue_get_units(self._handle))

    def wait(self) -> None:
        """Returns when all that was queued is done, and raises a fault in it."""
        owed = list(self._owed)
        self._drain()
        _native.queue_wait(self._handle)
        for launch in owed:
            self._owed.pop(launch, None)

    def _drain(self) -> None:
        """Waits in a way that hears Ctrl-C."""
        if self.device.is_gpu:
            _native.event_wait(_native.queue_record(self._handle))

    def record(self) -> Event:
        """Marks the work queued so far."""
        return Event(_native.queue_record(self._handle))

    def after(self, event: Event) -> None:
        """Work queued from now on starts after the event."""
        _native.queue_after(self._handle, event._handle)

    def close(self) -> None:
        """Releases it, once its launches have given their host arrays back."""
        if self._owed:
            self.wait()
        super().close()

    def buffer(self, shape: "Shape", dtype: "DType") -> "Buffer":
        """Its contents are undefined."""
        from heddle._buffers import Buffer

        return Buffer._allocate(self, shape, dtype)

    def upload(self, array: Any) -> "Buffer":
        """A buffer with a copy of a host array."""
        from heddle._buffers import Buffer

        return Buffer._copy_of(self, array)

    @property
    def cuda_handles(self) -> CudaHandles:
        """Work on that stream runs in this queue's order, on its SMs."""
        return CudaHandles(**_native.queue_get_cuda_handles(self._handle))

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.cuda_handles.stream

    def torch_stream(self) -> Any:
        """Within `with torch.cuda.stream(queue.torch_stream())`, PyTorch's work runs on this queue."""
        from heddle._streams import as_torch_stream

        return as_torch_stream(self)
