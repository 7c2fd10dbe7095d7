"""What kernels and tunable kernels share: launching."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any

from heddle import _native
from heddle._arguments import value_of
from heddle._calls import Closable, Result, handle_of, interruptibly
from heddle._devices import Device
from heddle._queues import Queue

Extent = int | Sequence[int]
"""One to three sizes."""
_Shape = tuple[Extent | None, Extent | None, Extent | None, int]

ASYNC, PREPARE = 2, 4
_BRIEF_SECONDS = 0.05


def _threads_in(shape: _Shape) -> Any:
    return math.prod(math.prod(each) if isinstance(each, Sequence) else each or 1 for each in shape[:3])


def _is_on_host(value: object) -> bool:
    return isinstance(value, _native.Array) and value.queue is None


class Launchable(Closable):
    device: Device | None
    # Whether a launch on buffers only queues work.
    _only_queues = False
    # The threads of the largest launch that was brief, since the last that was not.
    _brief_threads = -1

    def launch(
        self,
        *arguments: Any,
        cover: Extent | None = None,
        grid: Extent | None = None,
        block: Extent | None = None,
        shared_bytes: int = 0,
        queue: Queue | None = None,
    ) -> None:
        """Checks the arguments against the signature, and runs the kernel.

        Give `cover`, a number of threads that is rounded up to whole blocks of 256 unless `block` says otherwise, or
        give `grid` and `block` as in CUDA. It runs on `queue`, else on that of its first array on a device.

        With a host array, it returns when the results are back. Otherwise it returns once queued, in the order of
        PyTorch's or CuPy's current stream, and a fault shows at the next wait.
        """
        shape = cover, grid, block, shared_bytes
        on = None if queue is None else handle_of(queue, Queue)
        if not (self._only_queues and _native.launch_if_plain(self._handle, arguments, shape, on)):
            self._run(_native.launch, arguments, shape, queue, 0)

    def launch_async(
        self,
        *arguments: Any,
        cover: Extent | None = None,
        grid: Extent | None = None,
        block: Extent | None = None,
        shared_bytes: int = 0,
        queue: Queue | None = None,
    ) -> Queue:
        """As launch, but it returns once queued. Leave host arrays alone until a wait for the queue it gives."""
        values = [value_of(each) for each in arguments]
        handle_of(queue, Queue)
        chosen = self._queue_of(values, queue)
        if chosen is not None and chosen.device.is_gpu and any(_is_on_host(each) for each in values):
            chosen._owed[object()] = values
        self._run(_native.launch, arguments, (cover, grid, block, shared_bytes), queue, ASYNC, values)
        assert chosen is not None, "the library refuses a kernel with no device"
        return chosen

    def _queue_of(self, values: list[Any], queue: Queue | None) -> Queue | None:
        queues = (each.queue for each in values if isinstance(each, _native.Array) and each.queue is not None)
        return queue or next(queues, None if self.device is None else self.device.queue)

    def _run(
        self,
        launch: Callable[..., Result],
        arguments: tuple[Any, ...],
        shape: _Shape,
        queue: Queue | None,
        flags: int,
        values: list[Any] | None = None,
    ) -> Result:
        handle, queue_handle = self._handle, handle_of(queue, Queue)
        values = values or [value_of(each) for each in arguments]
        foreign = [each for each in values if isinstance(each, _native.Array) and each.is_foreign]
        # With a queue given, the library leaves what is only read to the caller's events.
        others = {each.queue for each in foreign if each.queue.device == queue.device} - {queue} if queue else ()

        # It holds the arguments, since after Ctrl-C it outlives this call.
        def run(_: object = arguments) -> Result:
            for other in others:
                _native.queue_after(queue_handle, other.record()._handle)
            result = launch(handle, values, shape, queue_handle, flags)
            for other in others:
                _native.queue_after(other._handle, _native.queue_record(queue_handle))
            for each in foreign:
                if each.needs_wait:
                    each.queue.wait()
            return result

        try:
            threads = _threads_in(shape)
            is_brief = bool(threads <= self._brief_threads)
        except (TypeError, ValueError):
            # The library says what is wrong with the shape.
            return run()
        start = time.perf_counter()
        result = interruptibly(run, is_brief)
        if flags != PREPARE:
            was_brief = time.perf_counter() - start < _BRIEF_SECONDS
            self._brief_threads = max(self._brief_threads, threads) if was_brief else -1
        return result
