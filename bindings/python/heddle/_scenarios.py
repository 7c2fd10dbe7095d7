"""Dealing a device out among workloads that come in frames."""

import atexit
import weakref
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from heddle import _native
from heddle._calls import Closable, Progress, handle_of, hearing_ctrl_c, interruptibly, several
from heddle._devices import Where, device_for
from heddle._errors import CancelledError
from heddle._queues import Queue
from heddle._selectors import ORIGINS, Origin, Selector

Frame = Callable[[Queue, int | None], object]
"""Does or queues one frame's work on the queue. Frames count from 0, and one that is only a trial is None."""

_TRIAL_FRAME = 2**64 - 1


class Latency(NamedTuple):
    """Times are NaN where there is no frame. `missed` counts the frames that ended after their deadline."""

    frames: int
    missed: int
    median_ms: float
    p99_ms: float
    worst_ms: float


class Assignment(NamedTuple):
    """Where a workload runs in a scenario. `confirmed` is what the planner measured, with all of that running."""

    partition: int
    units: int
    cores: int
    origin: Origin
    confirmed: Latency


def _runner(name: str, run: Frame, queues: dict[str, Queue], failures: list[Exception]) -> Callable[[int], str | None]:
    def run_one(frame: int) -> str | None:
        try:
            queue = queues[name]
            # The library has waited for the frame before.
            queue._owed.clear()
            run(queue, None if frame == _TRIAL_FRAME else frame)
        except Exception as error:
            failures[:] = [error]
            return f"{type(error).__name__}: {error}"
        return None

    return run_one


class Scenarios(Closable):
    """Add workloads and scenarios, prepare, and then run frames and switch. A frame's exception reaches the caller."""

    def __init__(
        self,
        device: Where = None,
        *,
        selector: Selector | None = None,
        finest: bool = False,
        trial_frames: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        """The selector's plan holds the mappings. `trial_frames` is how many frames the planner measures."""
        self.device = device_for(device)
        options = {
            "selector": handle_of(selector, Selector),
            "finest": finest,
            "trial_frames": trial_frames,
            "progress": hearing_ctrl_c(progress),
        }
        self._handle = _native.scenarios_create(self.device._handle, options)
        # The library keeps a pointer to them.
        self._options = options
        self._queues: dict[str, Queue] = {}
        self._failures: list[Exception] = []
        _open.add(self)

    def add_workload(
        self,
        name: str,
        run: Frame | None = None,
        *,
        period_ms: float = 0,
        deadline_ms: float = 0,
        offset_ms: float = 0,
        source: str = "",
    ) -> Queue:
        """Gives the queue that moves with it, to make its buffers on. With no period, it is background work.

        The default deadline is the period. `source` is any text that changes when its work does.
        """
        runner = run and _runner(name, run, self._queues, self._failures)
        times = {"period_ms": period_ms, "deadline_ms": deadline_ms, "offset_ms": offset_ms}
        handle = _native.scenarios_add_workload(self._handle, {"name": name, "source": source, "run": runner} | times)
        queue = self._queues[name] = Queue(handle, self.device)
        return queue

    def add(self, name: str, workloads: Iterable[str]) -> None:
        """A scenario whose mapping the planner finds."""
        _native.scenarios_add(self._handle, {"name": name, "workloads": several(workloads)})

    def add_mapped(self, name: str, partitions: Iterable[tuple[int, Iterable[str]]]) -> None:
        """A scenario with each partition's units, as in Device.split, and its workloads."""
        given = [(units, several(workloads)) for units, workloads in partitions]
        scenario = {
            "name": name,
            "units": [units for units, _ in given],
            "workloads": [workload for _, workloads in given for workload in workloads],
            "partitions": [index for index, (_, workloads) in enumerate(given) for _ in workloads],
        }
        _native.scenarios_add(self._handle, scenario)

    def _call(self, function: Any, *arguments: object) -> Any:
        try:
            return function(self._handle, *arguments)
        except CancelledError as cancelled:
            if not self._failures:
                raise
            failure = self._failures[0]
            failure.add_note(str(cancelled))
        raise failure

    def prepare(self) -> None:
        """Plans or replays the mappings, makes all partitions, and switches to the first scenario."""
        self._call(_native.scenarios_prepare)

    def switch(self, scenario: str) -> None:
        """Returns when the last frame of the old mapping has ended."""
        self._call(_native.scenarios_switch, scenario)

    def run_frame(self, workload: str, run: Frame | None = None) -> bool:
        """Runs its next frame on this thread, and waits. False if the present scenario does not have the workload."""
        runner = run and _runner(workload, run, self._queues, self._failures)
        return bool(self._call(_native.scenarios_run_frame, workload, runner, {"run": runner}))

    def start(self) -> None:
        """Gives each workload a thread, which runs its frames as they come due. Their Python takes turns at the GIL."""
        self._call(_native.scenarios_start)

    def stop(self) -> None:
        """Runs the frames that are due, and ends those threads."""
        interruptibly(lambda: self._call(_native.scenarios_stop))

    def latency(self, workload: str) -> Latency:
        """Of its frames so far, without the trials."""
        return Latency(**_native.scenarios_get_workload(self._handle, workload)["latency"])

    def curve(self, workload: str) -> dict[int, Latency]:
        """What the planner measured of it alone, by units."""
        points = _native.scenarios_get_workload(self._handle, workload)["curve"]
        return {point["units"]: Latency(**point["alone"]) for point in points}

    def assignment(self, scenario: str, workload: str) -> Assignment:
        """Once it is prepared."""
        info = _native.scenarios_get_assignment(self._handle, scenario, workload)
        return Assignment(**info | {"origin": ORIGINS[info["origin"]], "confirmed": Latency(**info["confirmed"])})


_open: weakref.WeakSet[Scenarios] = weakref.WeakSet()


# No frame may start once Python has begun to end.
@atexit.register
def _close_all() -> None:
    for scenarios in list(_open):
        scenarios.close()
