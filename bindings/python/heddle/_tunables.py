"""Kernels with parameters to tune."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from heddle import _native
from heddle._calls import handle_of, interruptibly, several
from heddle._devices import Where, device_for
from heddle._launches import PREPARE, Extent, Launchable
from heddle._modules import CompileOptions, Kernel, Module, compile_options, spelling_of
from heddle._queues import Queue
from heddle._selectors import Choice, Selector, choice_in


def _spelt(value: object) -> str:
    return "x".join(map(str, value)) if isinstance(value, tuple) else spelling_of(value)


class Tunable(Launchable):
    """A kernel with a candidate for each combination of values. The first launch of each size class chooses one."""

    def __init__(
        self,
        source: str | os.PathLike[str],
        kernel: str,
        parameters: Mapping[str, Iterable[object]],
        *,
        device: Where = None,
        selector: Selector | None = None,
        constraints: Iterable[str] = (),
        block: str | None = None,
        tile: str | None = None,
        shared_bytes: str | None = None,
        choice_name: str | None = None,
        size_class: int | None = None,
        tolerance: float | None = None,
        **options: Unpack[CompileOptions],
    ) -> None:
        """`source` is text, or a pathlib.Path. Nothing is compiled yet.

        The parameter "block" is the block, as 128 or (16, 16). A name among the kernel's template arguments is replaced
        there, and any other is a macro. `constraints`, `block`, `tile` and `shared_bytes` are expressions of them in C.
        The default selector times nothing: give Selector("fastest"), or one with a plan.
        """
        given = {
            "kernel": kernel,
            "name": choice_name,
            "parameters": [
                {"name": name, "values": [*map(_spelt, several(each))]} for name, each in parameters.items()
            ],
            "constraints": several(constraints),
            "block": block,
            "tile": tile,
            "shared_bytes": shared_bytes,
            "compile": compile_options(options),
            "selector": handle_of(selector, Selector),
            "tolerance": tolerance,
            "size_class": size_class,
        }
        self.device = device = device_for(device, options.get("check", False))
        if isinstance(source, os.PathLike):
            self._handle = _native.tunable_create_from_file(device._handle, os.fsencode(source), given)
        else:
            self._handle = _native.tunable_create(device._handle, source, given)

    def choose(
        self,
        *arguments: Any,
        cover: Extent | None = None,
        grid: Extent | None = None,
        block: Extent | None = None,
        shared_bytes: int = 0,
        queue: Queue | None = None,
    ) -> Choice:
        """What such a launch takes. It tunes if need be, and leaves the arrays as they are."""
        return choice_in(
            self._run(_native.tunable_launch, arguments, (cover, grid, block, shared_bytes), queue, PREPARE)
        )

    @property
    def sample(self) -> Kernel:
        """The first candidate that compiles, to learn the parameters from."""
        return Kernel(interruptibly(lambda: _native.tunable_get_sample(self._handle)), self.device)

    @property
    def sample_module(self) -> Module:
        """That candidate's module, for its log."""
        return Module(interruptibly(lambda: _native.tunable_get_sample_module(self._handle)), self.device)

    def set_variable(self, name: str, contents: Any) -> None:
        """Gives a __device__ or __constant__ variable these contents in every candidate, from now on."""
        from heddle._arrays import as_it_is

        _native.tunable_set_variable(self._handle, name, as_it_is(contents, "A variable"))
