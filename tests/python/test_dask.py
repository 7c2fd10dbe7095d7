import os
import signal
import tracemalloc

import dask
import dask.array as da
import dask.dataframe as dd
import heddle
import numpy as np
import pytest
import xarray as xr
from dask.distributed import Client
from support import blobs, facts, refused


@pytest.mark.parametrize("chunks", [(3000, 3), (700, 2), ((1, 0, 2998, 1), 1)])
@pytest.mark.parametrize(
    ("bands", "options"),
    [(1, {}), (1, {"method": "lloyd"}), (1, {"trim": 2}), (3, {"random_state": 7, "standardize": True, "trim": 4})],
)
def test_any_chunks_give_the_bytes_of_one_process(device, chunks, bands, options):
    rows = blobs(bands=bands)
    rows[::17, 0] = np.nan
    lazy = da.from_array(rows, (chunks[0], min(chunks[1], bands)))
    whole, model = heddle.KMeans(4, **options).fit(rows), heddle.KMeans(4, **options, device=device).fit(lazy)
    assert facts(model.clusters_) == facts(whole.clusters_)
    assert model.labels_.chunks == lazy.chunks[:1]
    assert (model.labels_.compute() == whole.labels_).all()


def test_weights_masks_and_the_other_methods():
    rows, weights = np.ma.masked_greater(blobs(), 9), np.arange(3000) % 3
    lazy = da.ma.masked_greater(da.from_array(rows.data, (800, 3)), 9)
    whole = heddle.KMeans(4).fit(rows, sample_weight=weights)
    for given in weights, da.from_array(weights, 1234):
        model = heddle.KMeans(4).fit(lazy, sample_weight=given)
        assert facts(model.clusters_) == facts(whole.clusters_)
        assert model.score(lazy, sample_weight=given) == pytest.approx(-whole.inertia_)
    assert model.predict(lazy).compute().tolist() == whole.labels_.tolist()
    assert np.array_equal(model.transform(lazy).compute(), whole.transform(rows), equal_nan=True)


@pytest.mark.parametrize("bands", [1, 3])
@pytest.mark.parametrize("order", [("band", "y", "x"), ("y", "x", "band")])
def test_a_tiled_raster(bands, order):
    raster = xr.DataArray(blobs(bands=bands).reshape(50, 60, bands), {"x": np.arange(60)}, ("y", "x", "band"))
    lazy = raster.transpose(*order).chunk(band=1, y=16, x=25)
    whole, model = heddle.KMeans(4).fit(raster), heddle.KMeans(4).fit(lazy)
    assert facts(model.clusters_) == facts(whole.clusters_)
    assert model.labels_.chunks == (lazy.chunksizes["y"], lazy.chunksizes["x"])
    assert model.predict(lazy).compute().identical(whole.labels_)


def test_what_cannot_work_is_refused():
    lazy = da.from_array(blobs(), 1000)
    with refused("compute_chunk_sizes"):
        heddle.KMeans(2).fit(lazy[lazy[:, 0] > 0])
    with refused("cannot travel"):
        heddle.KMeans(2, device=heddle.Device("cpu").queue).fit(lazy)
    with refused("to_dask_array"):
        heddle.KMeans(2).fit(dd.from_dask_array(lazy))
    with refused("Only k-means"):
        heddle.dot(lazy, lazy)
    with refused("valid cell", kind=heddle.NoDataError):
        heddle.KMeans(2).fit(lazy * np.nan)
    with pytest.raises(ZeroDivisionError):
        heddle.KMeans(2).fit(lazy.map_blocks(lambda _: 1 / 0, meta=lazy._meta))


@pytest.mark.parametrize(
    ("shape", "chunks", "axis"), [((2**22, 2), (2**16, 2), 1), ((2**16, 2**9), (2**10, 2**8), None)]
)
def test_memory_is_bounded_by_the_chunks(shape, chunks, axis):
    lazy = da.random.default_rng(0).random(shape, chunks=chunks)
    with dask.config.set(scheduler="synchronous"):
        tracemalloc.start()
        try:
            heddle.kmeans(lazy, 2, band_axis=axis, init="even", max_iterations=1, device="cpu")
            assert tracemalloc.get_traced_memory()[1] < lazy.nbytes / 6
        finally:
            tracemalloc.stop()


@pytest.mark.parametrize("bands", [1, 3])
def test_worker_processes_give_the_same_bytes_when_one_is_killed(bands):
    lazy = da.random.default_rng(0).normal(size=(40_000, bands), chunks=(5000, bands))
    options = {"band_axis": 1, "device": "cpu"} | ({"max_iterations": 6} if bands > 1 else {})
    whole = heddle.kmeans(lazy.compute(), 3, **options)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
        victims = list(client.run(os.getpid).values())[:1]
        passes = []

        # The persisted chunks that the worker holds are lost with it.
        class Killer(dask.distributed.SchedulerPlugin):
            def transition(self, key, start, finish, *_, **__):
                if finish == "memory" and "heddle-pass" in str(key):
                    passes.append(key)
                    if len(passes) == 11:
                        os.kill(victims.pop(), signal.SIGKILL)

        client.cluster.scheduler.add_plugin(Killer())
        zones = heddle.kmeans(lazy.persist(), 3, **options)
        assert not victims
        assert facts(zones) == facts(whole)
        assert (zones.labels.compute() == whole.labels).all()
