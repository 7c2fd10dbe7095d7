"""K-means as scikit-learn has it."""

import dataclasses
import functools
import numbers
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from heddle import _distances
from heddle._arrays import CELL_TYPES, is_lazy
from heddle._clusters import Clusters
from heddle._devices import Where
from heddle._errors import ArgumentError
from heddle._kmeans import FitOptions, fit
from heddle._libraries import is_a
from heddle._stacks import Stack, plain, stack_of

# What scikit-learn converts anything else to comes first.
_KEPT_TYPES = [np.dtype(np.float64), np.dtype(np.float16), *CELL_TYPES]


def _is_for_scikit_learn(array: object) -> bool:
    """Whether it can check the array with no loss and no copy."""
    if isinstance(array, np.ndarray):
        return not is_a(array, "numpy.ma", "MaskedArray")
    if is_a(array, "dask.dataframe", "DataFrame"):
        return False
    has_protocol = any(hasattr(type(array), name) for name in ("__dlpack__", "__cuda_array_interface__"))
    return not (has_protocol or is_lazy(array) or "__cuda_array_interface__" in getattr(array, "__dict__", ()))


def _with_one_weight(stack: Stack, weight: float) -> Stack:
    if not stack.is_lazy:
        return dataclasses.replace(stack, weights=np.full(stack.shape, weight))
    from heddle import _dask

    return dataclasses.replace(stack, weights=_dask.full(stack, weight))


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Exact k-means, with the same bytes on every device and however the data is chunked.

    X is a table with a row for each sample, from NumPy, pandas, PyTorch, CuPy or Dask; or an xarray raster, for which
    each result is a raster. A row with NaN, an infinity or a masked value is no-data, and has the label -1.

    Parameters
    ----------
    n_clusters : int
        With fewer distinct rows there are fewer clusters, and a Notice says so.
    init : "auto", "k-means++", "even" or an array of centres
        "auto" finds the global optimum of one feature, and otherwise is k-means++.
    n_init : int or "auto"
        So many fits from k-means++, of which the best is kept. "auto" is 1.
    max_iter : int or None
        Of Lloyd's algorithm. None is 300. With a number, one feature gets Lloyd's algorithm too.
    precision : float
        0 runs until no label changes. Otherwise it also stops once the centres move by at most this share of their
        magnitudes, which depends on the data's offset.
    random_state : int, RandomState or None
        The seed of k-means++. None is 0, so that every run is alike.
    method : "auto", "optimal" or "lloyd"
    standardize : bool
        Measure each feature in its standard deviations. The centres stay in the data's units.
    trim : float
        Leave out of the fit each row that is over so many median absolute deviations from a feature's median.
    nodata : float or None
        A value that marks no-data.
    band_axis : str or None
        The dimension of an xarray that has the features, if it is not "band".
    device : str, Device, Queue or None
        None takes the device that should finish first.

    Attributes
    ----------
    cluster_centers_, labels_, inertia_, n_iter_, n_features_in_, feature_names_in_
        As scikit-learn's. The centres ascend by the first feature, unless several features were given centres.
    clusters_ : Clusters
        All else that is known of the fit, such as its placement, and a model to save.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Literal["auto", "k-means++", "even"] | ArrayLike = "auto",
        n_init: int | Literal["auto"] = 1,
        max_iter: int | None = None,
        precision: float = 0.0,
        random_state: int | np.random.RandomState | None = None,
        method: Literal["auto", "optimal", "lloyd"] = "auto",
        standardize: bool = False,
        trim: float = 0.0,
        nodata: float | None = None,
        band_axis: str | None = None,
        device: Where = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.precision = precision
        self.random_state = random_state
        self.method = method
        self.standardize = standardize
        self.trim = trim
        self.nodata = nodata
        self.band_axis = band_axis
        self.device = device

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _stack_of(self, X: Any, weights: Any = None, *, is_fit: bool = False) -> Stack:
        if isinstance(weights, numbers.Real):
            return _with_one_weight(self._stack_of(X, is_fit=is_fit), float(weights))
        if weights is not None and _is_for_scikit_learn(weights) and not is_a(weights, "xarray", "DataArray"):
            weights = check_array(weights, dtype=_KEPT_TYPES, ensure_2d=False, ensure_all_finite=False, allow_nd=True)
        if is_a(X, "xarray", "DataArray") or is_a(X, "xarray", "Dataset"):
            stack = stack_of(X, weights, band_axis=self.band_axis, nodata=self.nodata)
        elif isinstance(self.band_axis, int) and self.band_axis not in (1, -1):
            raise ArgumentError(f"A table's features are its columns, but band_axis is {self.band_axis}. Transpose it.")
        elif _is_for_scikit_learn(X):
            rows = validate_data(self, X, reset=is_fit, dtype=_KEPT_TYPES, ensure_all_finite=False)
            # No-data is compared in each column's own type.
            keeps_types = self.nodata is not None and is_a(X, "pandas", "DataFrame")
            return stack_of(X if keeps_types else rows, weights, band_axis=-1, nodata=self.nodata)
        else:
            if (X := plain(X)).ndim != 2:
                raise ArgumentError(
                    f"Expected a table, but got the shape {tuple(X.shape)}. For one feature, reshape(-1, 1)."
                )
            stack = stack_of(X, weights, band_axis=-1, nodata=self.nodata)
        validate_data(self, np.empty((1, stack.bands)), reset=is_fit, skip_check_array=True)
        return stack

    def _seed(self, stack: Stack) -> int:
        # To the library a seed asks for k-means++, but here it is often set by habit.
        asks_for_draws = self.n_init not in (1, "auto") or (isinstance(self.init, str) and self.init == "k-means++")
        if self.random_state is None or not (asks_for_draws or stack.bands > 1 or stack.weights is not None):
            return 0
        if isinstance(self.random_state, numbers.Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Finds the clusters. The labels of a Dask array are lazy."""
        stack = self._stack_of(X, sample_weight, is_fit=True)
        options: FitOptions = {
            "method": self.method,
            "init": self.init,
            "seed": self._seed(stack),
            "restarts": 1 if self.n_init == "auto" else self.n_init,
            "max_iterations": self.max_iter,
            "precision": self.precision,
            "standardize": self.standardize,
            "trim": self.trim,
        }
        if hasattr(self, "feature_names_in_"):
            options["band_names"] = self.feature_names_in_
        self.clusters_ = clusters = fit(stack, self.n_clusters, True, self.device, options)
        self.labels_, clusters.labels = clusters.labels, None
        self.cluster_centers_ = clusters.centres.copy()
        self.inertia_ = clusters.inertia
        self.n_iter_ = clusters.iterations
        self._n_features_out = len(clusters)
        return self

    def _model(self) -> Clusters:
        check_is_fitted(self)
        if not np.array_equal(self.cluster_centers_, self.clusters_.centres):
            raise ArgumentError("cluster_centers_ has been changed, which would have no effect. Fit with init=centres.")
        return self.clusters_

    def predict(self, X: Any) -> Any:
        """Each row's nearest centre, in the kind of array that X is."""
        return self._model()._predict(self._stack_of(X), self.device)

    def _map(self, function: Any, stack: Stack, dtype: str, more: int | None, *arguments: object) -> Any:
        self.clusters_._check_bands(stack)
        if not stack.is_lazy:
            return function(self.clusters_, self.device, *arguments, stack)
        from heddle import _dask

        on_chunk = functools.partial(function, self.clusters_, _dask.name_of(self.device), *arguments)
        return _dask.map_chunks(on_chunk, stack, dtype=dtype, more=more)

    def transform(self, X: Any) -> Any:
        """Each row's distance from each centre, and NaN for no-data."""
        k, stack = len(self._model()), self._stack_of(X)
        dtype = "float32" if all(str(it.values.dtype).endswith("float32") for it in stack.layers) else "float64"
        return stack.dress(self._map(_distances.distances, stack, dtype, k, dtype), "distance")

    def score(self, X: Any, y: object = None, sample_weight: Any = None) -> float:
        """The inertia of X about the centres, negated."""
        self._model()
        return -float(self._map(_distances.costs, self._stack_of(X, sample_weight), "float64", None).sum())
