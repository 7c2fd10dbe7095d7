"""Devices and their partitions."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self, Unpack

from heddle import _native
from heddle._calls import Closable, FilePath
from heddle._errors import ArgumentError
from heddle._queues import Queue

if TYPE_CHECKING:
    from heddle._buffers import Buffer, DType, Shape
    from heddle._modules import CompileOptions, Module


class Groups(NamedTuple):
    """A partition is a whole number of groups, and one partition may have the rest as well."""

    count: int  # type: ignore[assignment]
    units_each: int
    rest: int


_default_queues: dict[str, Queue] = {}


class Device:
    """The CPU or a GPU: "cpu", "gpu", "gpu:N" or "auto". "gpu" never falls back."""

    id: str
    name: str
    architecture: str
    reason: str
    """Why it is this device."""
    units: int
    """SMs, or CPU threads."""
    memory_bytes: int
    max_shared_bytes: int
    max_block_threads: int
    max_block: tuple[int, int, int]
    max_grid: tuple[int, int, int]

    def __init__(self, name: str = "auto", *, check: bool = False) -> None:
        """With `check`, "auto" takes a device that can run checked kernels."""
        if not isinstance(name, str):
            raise ArgumentError(f'A device has a name such as "cpu" or "gpu:0", but got {name!r}.')
        self._handle = (_native.device_open_for_checking if check else _native.device_open)(name)
        self.__dict__.update(_native.device_get_info(self._handle))
        self.is_gpu = self.id != "cpu"

    @classmethod
    def best(cls) -> Self:
        """What HEDDLE_DEVICE names, else a GPU if there is one, else the CPU."""
        return cls()

    def __repr__(self) -> str:
        return f"Device({self.id!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self.id,)

    @property
    def queue(self) -> Queue:
        """The default one."""
        queue = _default_queues.get(self.id)
        if queue is None or "_handle" not in vars(queue):
            queue = _default_queues[self.id] = Queue(_native.device_get_queue(self._handle), self)
        return queue

    @property
    def cores(self) -> int:
        """CUDA cores. 0 for the CPU, and for a GPU that Heddle does not know."""
        return self.units * int(_native.cores_per_unit(self.architecture))

    def create_queue(self, units: int = 0) -> Queue:
        """On the whole device, or on at least so many SMs or threads."""
        return Queue(_native.queue_create(self._handle, {"units": units}), self)

    def wrap_stream(self, stream: int) -> Queue:
        """A queue of a CUDA stream, which must outlive it. 0 is the default stream."""
        return Queue(_native.queue_wrap(self._handle, stream), self, is_wrapped=True)

    def compile(self, source: str, **options: "Unpack[CompileOptions]") -> "Module":
        """As heddle.compile."""
        from heddle._modules import compile

        return compile(source, self, **options)

    def compile_file(self, path: FilePath, **options: "Unpack[CompileOptions]") -> "Module":
        """As heddle.compile_file."""
        from heddle._modules import compile_file

        return compile_file(path, self, **options)

    def buffer(self, shape: "Shape", dtype: "DType") -> "Buffer":
        """On the default queue. Its contents are undefined."""
        return self.queue.buffer(shape, dtype)

    def upload(self, array: Any) -> "Buffer":
        """A buffer on the default queue, with a copy of a host array."""
        return self.queue.upload(array)

    def trim(self) -> None:
        """Gives back the released memory that is kept for reuse."""
        _native.device_trim(self._handle)

    def groups(self, *, finest: bool = False) -> Groups:
        """With `finest`, a GPU's are as small as they can be, and kernels in them cannot use large clusters."""
        return Groups(**_native.device_get_groups(self._handle, bool(finest)))

    def split(self, units: Iterable[int], *, finest: bool = False) -> "list[Partition]":
        """Partitions that share no unit. Each number is rounded up to whole groups, and 0 is all that is left."""
        return self._split({"units": units, "finest": finest})

    def split_by_share(self, shares: Iterable[float], *, finest: bool = False) -> "list[Partition]":
        """Each is rounded down. If they add up to 1, the largest takes what that leaves."""
        return self._split({"shares": shares, "finest": finest})

    def _split(self, options: dict[str, object]) -> "list[Partition]":
        return [Partition(handle, self) for handle in _native.device_split(self._handle, options)]


class Partition(Closable):
    """Some of a GPU's SMs or of the CPU's threads, from Device.split."""

    units: int
    cores: int
    cpus: tuple[int, ...]
    """The system's number for each of the CPU's threads."""

    def __init__(self, handle: object, device: Device) -> None:
        self._handle = handle
        self.device = device
        self.__dict__.update(_native.partition_get_info(handle))

    def create_queue(self) -> Queue:
        """Its work runs on these units alone."""
        return Queue(_native.partition_create_queue(self._handle), self.device)


Where = str | Device | Queue | None
"""Where a call runs. None is "auto"."""


def device_for(where: Where, check: bool = False) -> Device:
    if where is None or isinstance(where, str):
        return Device("auto" if where is None else where, check=check)
    if not isinstance(where, Device | Queue):
        raise ArgumentError(f'device must be a name such as "gpu", a Device or a Queue, but is {where!r}.')
    return where if isinstance(where, Device) else where.device


def queue_handle_for(where: Where) -> object:
    """None leaves the choice to the library."""
    if where is None or where == "auto":
        return None
    return (where if isinstance(where, Queue) else device_for(where).queue)._handle


def gpu_count() -> int:
    """0 where there is no usable driver. Device("gpu") then says why."""
    return int(_native.gpu_count())


def has_gpu() -> bool:
    """Whether there is a GPU. Like any use of one, this starts its driver."""
    return gpu_count() > 0


def devices() -> list[Device]:
    """The CPU, and then each GPU."""
    return [Device("cpu"), *(Device(f"gpu:{index}") for index in range(gpu_count()))]


def diagnose() -> dict[str, Any]:
    """What was found of the driver, the compilers and the cache, the places tried, and the remedies."""
    return dict(json.loads(_native.diagnose()))


def nvrtc_wheels(cuda_version: int = 0) -> dict[str, Any]:
    """The pip packages that suit the driver, or a version such as 12040."""
    return dict(json.loads(_native.nvrtc_wheels(cuda_version)))
