"""Compiling source, and its kernels."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack

from heddle import _native
from heddle._calls import TYPE_NAMES, Closable, FilePath, interruptibly, several
from heddle._devices import Device, Where, device_for
from heddle._errors import ArgumentError
from heddle._launches import PREPARE, Extent, Launchable

if TYPE_CHECKING:
    from heddle._buffers import Buffer


class CompileOptions(TypedDict, total=False):
    """The keywords of compile()."""

    name: str
    """What messages call the source."""
    defines: Mapping[str, object] | Iterable[str]
    """Such as {"TILE": 16} or ["TILE=16"]."""
    include_folders: Iterable[FilePath]
    instances: Iterable[str]
    """Template kernels to compile at once, such as "scale<float>"."""
    flags: Iterable[str]
    architecture: str
    """Such as "sm_90", in place of a device. The module can be inspected but not run, and needs no GPU."""
    check: bool
    """Checked mode, on the CPU: a bad access, a race or a divergent barrier raises FaultError."""


def spelling_of(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def compile_options(options: CompileOptions) -> dict[str, Any]:
    if unknown := options.keys() - CompileOptions.__optional_keys__:
        raise ArgumentError(
            f"A compile has no option {min(unknown)}. It has {', '.join(CompileOptions.__annotations__)}."
        )
    defines = options.get("defines", ())
    if isinstance(defines, Mapping):
        defines = [name if value is None else f"{name}={spelling_of(value)}" for name, value in defines.items()]
    return {
        **options,
        "defines": several(defines),
        "include_folders": [os.fsencode(folder) for folder in several(options.get("include_folders", ()))],
        "instances": several(options.get("instances", ())),
        "flags": several(options.get("flags", ())),
    }


class Parameter(NamedTuple):
    """Of a kernel. `type` and `element_size` are those of the value, or of what a pointer points to."""

    name: str
    spelling: str
    type: str | None
    element_size: int
    lanes: int
    is_pointer: bool
    is_const: bool


class Kernel(Launchable):
    """A __global__ function, from Module.kernel. It keeps its module's code."""

    name: str
    signature: str
    path: str
    """How the CPU runs it: "vector" or "scalar"."""
    path_reason: str

    def __init__(self, handle: object, device: Device | None) -> None:
        self._handle = handle
        self.device = device
        self._only_queues = device is not None and device.is_gpu
        info = _native.kernel_get_info(handle)
        self._parameter_count = info.pop("parameter_count")
        self.__dict__.update(info)

    def __repr__(self) -> str:
        return f"<Kernel {self.signature}>"

    @property
    def parameters(self) -> list[Parameter]:
        """In their order."""
        infos = (_native.kernel_get_parameter(self._handle, index) for index in range(self._parameter_count))
        return [Parameter(**info | {"type": TYPE_NAMES.get(info["type"])}) for info in infos]

    def prepare(
        self,
        *arguments: Any,
        cover: Extent | None = None,
        grid: Extent | None = None,
        block: Extent | None = None,
        shared_bytes: int = 0,
    ) -> None:
        """Checks a launch and makes the CPU's machine code for its block, but runs nothing."""
        self._run(_native.launch, arguments, (cover, grid, block, shared_bytes), None, PREPARE)


class Module(Closable):
    """Compiled source, from compile()."""

    architecture: str
    log: str
    """The compiler's warnings."""
    from_cache: bool
    is_checked: bool
    fingerprint: str
    """It changes with the source, its headers, macros and flags."""

    def __init__(self, handle: object, device: Device | None) -> None:
        self._handle = handle
        self.device = device
        info = _native.module_get_info(handle)
        del info["kernel_count"]
        self.__dict__.update(info)
        self._found: dict[str, Kernel] = {}

    def close(self) -> None:
        """Releases it. Its kernels and variables stay usable."""
        self._found = {}
        super().close()

    def kernel(self, name: str) -> Kernel:
        """By its name in the source: "saxpy", "image::blur", or "scale<float>", which is compiled if need be."""
        handle, kernel = self._handle, self._found.get(name)
        if kernel is None or "_handle" not in vars(kernel):
            found = interruptibly(lambda: _native.module_get_kernel(handle, name), "<" not in str(name))
            kernel = self._found[name] = Kernel(found, self.device)
        return kernel

    @property
    def kernels(self) -> list[Kernel]:
        """All that have been compiled."""
        count = _native.module_get_info(self._handle)["kernel_count"]
        return [Kernel(_native.module_get_kernel_at(self._handle, index), self.device) for index in range(count)]

    def variable(self, name: str) -> "Buffer":
        """A __device__ or __constant__ variable, as a buffer on the device's default queue."""
        from heddle._buffers import Buffer

        handle = _native.module_get_variable(self._handle, name)
        assert self.device is not None, "the library refuses a module with no device"
        return Buffer._adopt(handle, self.device.queue)


def _compile(compiler: Any, source: str | bytes, where: Where, options: CompileOptions) -> Module:
    given = compile_options(options)
    needs_none = where is None and options.get("architecture") is not None
    device = None if needs_none else device_for(where, options.get("check", False))
    return Module(interruptibly(lambda: compiler(device and device._handle, source, given)), device)


def compile(source: str, device: Where = None, **options: Unpack[CompileOptions]) -> Module:
    """Compiles CUDA source for a device: by default a GPU if there is one, else the CPU."""
    return _compile(_native.compile, source, device, options)


def compile_file(path: FilePath, device: Where = None, **options: Unpack[CompileOptions]) -> Module:
    """As compile, of a file, whose folder is searched for its includes."""
    return _compile(_native.compile_file, os.fsencode(path), device, options)
