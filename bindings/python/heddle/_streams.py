"""Queues on the streams of other libraries. Work there is in order with theirs, and so with their allocators."""

import functools
from typing import Any

from heddle._devices import Device
from heddle._queues import Queue

# What the CUDA array interface and DLPack call the default streams. Each thread's own waits for the legacy one.
DEFAULT_STREAMS = (0, 1, 2)
_MOST_KEPT = 64

_kept: dict[tuple[int, int], Queue] = {}
# Heddle never destroys a stream of its own.
_own_streams: set[int] = set()


@functools.cache
def gpu(index: int) -> Device:
    return Device(f"gpu:{index}")


def queue_on(index: int, stream: int, owner: object = None) -> Queue:
    """`owner` keeps the stream alive. With none, it may go at any time, so each call on it must be waited for."""
    if (queue := _kept.get((index, stream))) is not None:
        return queue
    queue = gpu(index).wrap_stream(0 if stream in DEFAULT_STREAMS else stream)
    if owner is not None or stream in DEFAULT_STREAMS or stream in _own_streams:
        queue._orders_its_owner = True
        queue._stream_owner = owner
        for key in list(_kept)[:-_MOST_KEPT]:
            _kept.pop(key, None)
        _kept[index, stream] = queue
    return queue


def index_of(device: Device) -> int:
    return int(device.id.removeprefix("gpu:"))


def as_torch_stream(queue: Queue) -> Any:
    import torch

    stream = queue.cuda_handles.stream
    if stream in DEFAULT_STREAMS:
        return torch.cuda.default_stream(index_of(queue.device))
    if not queue._is_wrapped:
        _own_streams.add(stream)
    return torch.cuda.ExternalStream(stream, index_of(queue.device))
