"""Checked CUDA kernels from strings, on a GPU or the CPU, and exact k-means.

Importing it touches no GPU, and loads NumPy and scikit-learn only when they are needed.
"""

import importlib
from typing import TYPE_CHECKING

from heddle import _native
from heddle._arguments import ByValue
from heddle._devices import Device, Groups, Partition, devices, diagnose, gpu_count, has_gpu, nvrtc_wheels
from heddle._errors import (
    ArgumentError,
    CancelledError,
    CompileError,
    DeadlineError,
    DeviceError,
    Error,
    FaultError,
    FileError,
    InternalError,
    NoCompilerError,
    NoDataError,
    NoDeviceError,
    NotFoundError,
    Notice,
    OutOfMemoryError,
    PlanError,
    UnsupportedError,
)
from heddle._modules import CompileOptions, Kernel, Module, Parameter, compile, compile_file
from heddle._plans import diff_plans, merge_plans, read_plan
from heddle._queues import CudaHandles, Event, Queue
from heddle._scenarios import Assignment, Latency, Scenarios
from heddle._selectors import Candidate, Choice, ChoicePoint, Selector, Trial, choose, size_class, use_selector
from heddle._tunables import Tunable
from heddle._watching import Load, Monitor, Trace, TraceRecord

if TYPE_CHECKING:
    from heddle._arrays import convert
    from heddle._buffers import Buffer
    from heddle._clusters import Clusters, suggest
    from heddle._estimator import KMeans
    from heddle._kmeans import Feed, FitOptions, kmeans, kmeans_chunks, merge_summaries, run_pass
    from heddle._libraries import as_buffer
    from heddle._reductions import Placement, count, dot, last_placement, max, min, sum
    from heddle._stacks import Layer
    from heddle._zones import ZoneStatistics, ZoneTable, simplify

__version__: str = _native.version()
# fmt: off
__all__ = [
    "ArgumentError", "Assignment", "Buffer", "ByValue", "CancelledError", "Candidate", "Choice", "ChoicePoint",
    "Clusters", "CompileError", "CompileOptions", "CudaHandles", "DeadlineError", "Device", "DeviceError", "Error",
    "Event", "FaultError", "Feed", "FileError", "FitOptions", "Groups", "InternalError", "KMeans", "Kernel", "Latency",
    "Layer", "Load", "Module", "Monitor", "NoCompilerError", "NoDataError", "NoDeviceError", "NotFoundError", "Notice",
    "OutOfMemoryError", "Parameter", "Partition", "Placement", "PlanError", "Queue", "Scenarios", "Selector", "Trace",
    "TraceRecord", "Trial", "Tunable", "UnsupportedError", "ZoneStatistics", "ZoneTable", "as_buffer", "choose",
    "compile", "compile_file", "convert", "count", "devices", "diagnose", "diff_plans", "dot", "gpu_count", "has_gpu",
    "kmeans", "kmeans_chunks", "last_placement", "max", "merge_plans", "merge_summaries", "min", "nvrtc_wheels",
    "read_plan", "run_pass", "simplify", "size_class", "suggest", "sum", "use_selector",
]
# fmt: on

_LOADED_LATER = {
    "_arrays": ("convert",),
    "_buffers": ("Buffer",),
    "_clusters": ("Clusters", "suggest"),
    "_estimator": ("KMeans",),
    "_kmeans": ("Feed", "FitOptions", "kmeans", "kmeans_chunks", "merge_summaries", "run_pass"),
    "_libraries": ("as_buffer",),
    "_reductions": ("Placement", "count", "dot", "last_placement", "max", "min", "sum"),
    "_stacks": ("Layer",),
    "_zones": ("ZoneStatistics", "ZoneTable", "simplify"),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _LOADED_LATER.items():
            if name in names:
                return globals().setdefault(name, getattr(importlib.import_module(f"heddle.{module}"), name))
        raise AttributeError(f"module 'heddle' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*__all__, "__version__"})
