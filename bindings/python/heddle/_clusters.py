"""What k-means gives, which is also a model for other cells."""

import functools
import math
import os
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from heddle import _native
from heddle._calls import FilePath, interruptibly
from heddle._devices import Where, queue_handle_for
from heddle._reductions import BRIEF_VALUES, Placement, note_placement
from heddle._stacks import Stack, stack_of

Table = NDArray[np.float64]


def rows_in(info: dict[str, Any], name: str) -> Table:
    return np.frombuffer(info[name]).reshape(-1, info["bands"])


class Clusters:
    """From kmeans(). Its tables are read-only, with a row for each cluster and a column for each band."""

    labels: Any = None
    """Each cell's cluster, or -1 for no-data, in the kind of array that the cells came in."""
    placement: Placement | None = None

    def __init__(self, handle: object) -> None:
        self._handle = handle
        info = _native.clusters_get_info(handle)
        self.centres = rows_in(info, "centres")
        self.minima = rows_in(info, "minima")
        self.maxima = rows_in(info, "maxima")
        self.counts = np.frombuffer(info["counts"], np.int64)
        self.factors = np.frombuffer(info["factors"])
        """What each band's differences are multiplied by: 1 unless it was standardized."""
        self.band_names: tuple[str, ...] = info["band_names"]
        self.valid: int = info["valid"]
        self.trimmed: int = info["trimmed"]
        self.inertia: float = info["inertia"]
        self.explained: float = info["explained"]
        self.calinski_harabasz: float = info["calinski_harabasz"]
        self.method: Literal["optimal", "lloyd"] = "optimal" if info["method"] == 1 else "lloyd"
        self.iterations: int = info["iterations"]
        self.converged: bool = info["converged"]
        self.outlier_cluster: int | None = None if info["outlier_cluster"] < 0 else info["outlier_cluster"]
        """One that is only a few cells far from the rest, which `trim` would mend."""

    def __len__(self) -> int:
        return len(self.centres)

    def __repr__(self) -> str:
        return f"<Clusters: {len(self)} of {self.valid} cells, inertia {self.inertia:g}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_json, (self.to_json(),), {"labels": self.labels, "placement": self.placement}

    def to_json(self) -> str:
        """As a model, which every later release reads. It has no labels."""
        return str(_native.clusters_to_json(self._handle))

    @classmethod
    def from_json(cls, model: str | bytes) -> Self:
        """Of what to_json gave."""
        return cls(_native.clusters_from_json(model))

    def save(self, path: FilePath) -> None:
        """Writes to_json's text. A file that is there stays whole until the new one is."""
        _native.clusters_save(self._handle, os.fsencode(path))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Reads what save, or the command's --save-model, wrote."""
        return cls(_native.clusters_load(os.fsencode(path)))

    def predict(
        self,
        values: Any,
        *,
        band_axis: int | str | None = None,
        nodata: float | None = None,
        mask: Any = None,
        out: Any = None,
        device: Where = None,
    ) -> Any:
        """Each cell's nearest centre, for values as kmeans() takes them. `out` is int32 or uint8."""
        return self._predict(stack_of(values, band_axis=band_axis, nodata=nodata, mask=mask), device, out)

    def check_bands(self, names: Sequence[str]) -> None:
        """Refuses the fit's own names in another order. predict does so itself for values that name their bands."""
        _native.clusters_check_bands(self._handle, list(names), len(names))

    def _check_bands(self, stack: Stack) -> None:
        if stack.band_names:
            self.check_bands(stack.band_names)

    def _predict(self, stack: Stack, device: Where, out: Any = None) -> Any:
        self._check_bands(stack)
        if stack.is_lazy:
            from heddle import _dask

            model = Clusters(self._handle)
            labels = _dask.map_chunks(functools.partial(model._predict, device=_dask.name_of(device)), stack, out)
            return stack.dress(labels, "zone")
        labels = stack.empty("int32") if out is None else out
        arguments = queue_handle_for(device), self._handle, stack.for_library(), stack.room_in(labels)
        is_brief = math.prod(stack.shape) * self.centres.size < 8 * BRIEF_VALUES
        note_placement(interruptibly(lambda: _native.clusters_predict(*arguments), is_brief))
        return stack.finish_labels(labels) if out is None else out


def suggest(fits: Sequence[Clusters]) -> Clusters:
    """Of fits to the same cells with ascending k, the one whose k suits them best."""
    return fits[int(_native.clusters_suggest([fit._handle for fit in fits], len(fits)))]
