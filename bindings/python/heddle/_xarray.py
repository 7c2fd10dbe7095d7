"""Rasters with coordinates."""

import dataclasses
import functools
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import xarray as xr

from heddle._errors import ArgumentError
from heddle._stacks import Layer, Stack, plain, plain_layer

_BAND_DIMENSIONS = "band", "bands", "variable", "feature", "features"


def _rasters_in(layers: list[Layer]) -> Iterator[Layer]:
    for layer in layers:
        if isinstance(layer.values, xr.Dataset):
            # Those with no dimension describe the others, as a CRS does.
            rasters = layer.values.set_coords([name for name, each in layer.values.items() if not each.dims])
            yield from (dataclasses.replace(layer, values=each) for each in rasters.values())
        else:
            yield layer


def _band_dimension(layer: Layer) -> Hashable | None:
    dimensions = layer.values.dims
    if isinstance(layer.band_axis, int) and -len(dimensions) <= layer.band_axis < len(dimensions):
        return dimensions[layer.band_axis]  # type: ignore[no-any-return]
    if layer.band_axis is not None and layer.band_axis not in dimensions:
        raise ArgumentError(f"band_axis must be one of the dimensions {dimensions}, but is {layer.band_axis!r}.")
    found = layer.band_axis or next((name for name in _BAND_DIMENSIONS if name in dimensions), None)
    if found is None and len(dimensions) > 2:
        raise ArgumentError(f"Which of the dimensions {dimensions} has the bands? Name it as band_axis.")
    return found


def on_grid(array: Any, grid: xr.DataArray, band: Hashable | None = None) -> Any:
    if not isinstance(array, xr.DataArray):
        return array
    if set(array.dims) - {band} != set(grid.dims):
        raise ArgumentError(f"The rasters must share their dimensions, but have {grid.dims} and {array.dims}.")
    try:
        xr.align(grid, array, join="exact", copy=False)
    except ValueError as error:
        raise ArgumentError(f"The rasters are on different grids: {error}. Mend that with interp_like.") from None
    return array.transpose(*grid.dims, ...) if array.dims[-1] == band else array.transpose(..., *grid.dims)


def _nodata_in(facts: dict[Any, Any]) -> float | None:
    marks = [facts[name] for name in ("_FillValue", "missing_value", "nodata") if facts.get(name) is not None]
    # NaN is no-data anyway.
    numbers = {mark for each in marks for mark in np.ravel(each).tolist() if mark == mark}
    if len(numbers) > 1:
        raise ArgumentError(f"A raster can have one no-data value, but has {sorted(numbers)}. Use xarray.decode_cf.")
    return next(iter(numbers), np.nan if marks else None)


def layer_on(layer: Layer, grid: xr.DataArray, band: Hashable | None = None) -> Layer:
    raster = on_grid(layer.values, grid, band)
    # A raster that xarray has not decoded still has these.
    facts = raster.attrs
    if str(facts.get("_Unsigned")).lower() == {"i": "true", "u": "false"}.get(raster.dtype.kind):
        raise ArgumentError(f"_Unsigned says that the raster is not {raster.dtype}. Use xarray.decode_cf.")
    scale, offset = float(facts.get("scale_factor", 1)), float(facts.get("add_offset", 0))
    return Layer(
        raster,
        band_axis=None if band is None else raster.get_axis_num(band),
        nodata=_nodata_in(facts) if layer.nodata is None else layer.nodata,
        mask=on_grid(layer.mask, grid),
        scale=scale * layer.scale,
        offset=offset * layer.scale + layer.offset,
    )


def _names_in(layer: Layer) -> list[str]:
    if not isinstance(layer.values, xr.DataArray):
        return [""] * layer.bands
    band = _band_dimension(layer)
    return [str(layer.values.name or "")] if band is None else [str(name) for name in layer.values[band].values]


def stack_of_rasters(given: list[Layer], weights: Any) -> Stack:
    layers = list(_rasters_in(given))
    first = next((layer for layer in layers if isinstance(layer.values, xr.DataArray)), None)
    if first is None:
        raise ArgumentError("K-means needs a Dataset with at least one variable.")
    band = _band_dimension(first)
    coordinates = {name: each for name, each in first.values.coords.items() if band not in each.dims}
    dimensions = tuple(name for name in first.values.dims if name != band)
    shape = [first.values.sizes[name] for name in dimensions]
    grid = xr.DataArray(np.broadcast_to(False, shape), coordinates, dimensions)
    kept = {"grid_mapping", "crs", "transform"}
    attributes = {name: each for name, each in first.values.attrs.items() if name in kept}
    encoding = {name: each for name, each in first.values.encoding.items() if name in kept}

    def dress(result: Any, name: str) -> xr.DataArray:
        more = ("cluster",) * (result.ndim - grid.ndim)
        raster = xr.DataArray(result, coordinates, (*dimensions, *more), name, dict(attributes))
        raster.encoding.update(encoding)
        if name == "zone":
            raster.attrs["_FillValue"] = result.dtype.type(255 if result.dtype == np.uint8 else -1)
        return raster

    placed = [layer_on(it, grid, _band_dimension(it)) if isinstance(it.values, xr.DataArray) else it for it in layers]
    names = [name for layer in layers for name in _names_in(layer)]
    align = functools.partial(on_grid, grid=grid)
    return Stack([plain_layer(layer) for layer in placed], plain(align(weights)), dress, names, align)
