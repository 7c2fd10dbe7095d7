"""What Heddle ran, and a device's load."""

import os
from typing import Literal, NamedTuple

from heddle import _native
from heddle._calls import Closable, FilePath
from heddle._devices import Where, device_for

_KINDS = {1: "compile", 2: "copy", 3: "launch", 4: "built-in"}


class TraceRecord(NamedTuple):
    """One piece of work. What does not apply is "" or 0."""

    kind: Literal["compile", "copy", "launch", "built-in"]
    name: str
    device: str
    track: str
    candidate: str
    start_us: float
    duration_us: float
    is_estimated: bool
    bytes: int
    grid: tuple[int, int, int]
    block: tuple[int, int, int]
    shared_bytes: int
    registers: int
    occupancy: float
    units: int


class Trace(Closable):
    """Records what every thread has Heddle do, from now until it is stopped or read, or its `with` block ends."""

    def __init__(self) -> None:
        self._handle = _native.trace_start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Waits for the work that it has recorded."""
        _native.trace_stop(self._handle)

    @property
    def records(self) -> list[TraceRecord]:
        """In the order of their starts."""
        count = _native.trace_get_info(self._handle)["record_count"]
        infos = (_native.trace_get_record(self._handle, index) for index in range(count))
        return [TraceRecord(**info | {"kind": _KINDS[info["kind"]]}) for info in infos]

    @property
    def dropped(self) -> int:
        """The records past the limit of 2^20."""
        return int(_native.trace_get_info(self._handle)["dropped"])

    def write(self, path: FilePath) -> None:
        """As Chrome trace JSON."""
        _native.trace_write(self._handle, os.fsencode(path))


class Load(NamedTuple):
    """Of a whole device, whoever uses it. A figure that it does not report is NaN."""

    source: str
    problem: str
    busy: float
    sm_activity: float
    memory_used_bytes: float
    memory_bytes: float
    clock_mhz: float
    memory_clock_mhz: float
    watts: float


class Monitor(Closable):
    """Reads a device's load."""

    def __init__(self, device: Where = None) -> None:
        self._handle = _native.monitor_create(device_for(device)._handle)

    def sample(self) -> Load:
        """The load since the sample before."""
        return Load(**_native.monitor_sample(self._handle))
