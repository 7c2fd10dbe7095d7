import pickle
import tracemalloc

import heddle
import numpy as np
import pandas as pd
import pytest
import sklearn.cluster
import xarray as xr
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from support import blobs, facts, nearest, refused


@pytest.mark.filterwarnings("ignore::heddle.Notice", "ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_the_checks_that_scikit_learns_own_does():
    exempt = {"check_sample_weight_equivalence_on_dense_data": "A weight and so many copies start from other draws."}
    results = check_estimator(heddle.KMeans(3), expected_failed_checks=exempt)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_it_agrees_with_scikit_learn_from_the_same_start(device):
    rows, weights = blobs(dtype="f8"), np.random.default_rng(0).uniform(size=3000)
    ours = heddle.KMeans(5, init=rows[:5], device=device).fit(rows, sample_weight=weights)
    theirs = sklearn.cluster.KMeans(5, init=rows[:5], n_init=1, tol=0).fit(rows, sample_weight=weights)
    assert (ours.labels_ == theirs.labels_).all()
    assert ours.cluster_centers_ == pytest.approx(theirs.cluster_centers_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.transform(rows) == pytest.approx(theirs.transform(rows))
    assert ours.score(rows, sample_weight=weights) == pytest.approx(-theirs.inertia_)
    assert ours.clusters_.placement.device == device.id


def test_no_data_and_scaling_reach_every_method():
    rows = blobs() * np.float32([1, 100, 1]) + 100_000
    rows[0, 1], rows[1, 2] = np.nan, -1
    model = heddle.KMeans(4, standardize=True, nodata=-1).fit(rows)
    distances = model.transform(rows)
    assert model.labels_[:2].tolist() == [-1, -1]
    assert np.isnan(distances[:2]).all()
    assert (distances[2:].argmin(1) == model.predict(rows)[2:]).all()
    assert model.score(rows) == pytest.approx(-model.inertia_)
    masked = np.ma.masked_equal(np.ma.masked_invalid(rows), -1)
    assert heddle.KMeans(4, standardize=True).fit(masked).labels_.filled().tolist() == model.labels_.tolist()


def test_one_feature_gets_the_optimum_whatever_the_seed():
    rows = blobs(bands=1)
    assert heddle.KMeans(4, random_state=42).fit(rows).clusters_.method == "optimal"
    assert heddle.KMeans(4, init="k-means++").fit(rows).clusters_.method == "lloyd"


def test_seeds_differ_and_repeat():
    rows = np.random.default_rng(0).normal(size=(500, 4))
    inertias = [heddle.KMeans(9, random_state=seed).fit(rows).inertia_ for seed in (1, 1, 2)]
    assert inertias[0] == inertias[1] != inertias[2]


def test_pipelines_searches_frames_and_pickles():
    frame = pd.DataFrame(blobs(), columns=["wet", "dry", "soil"])
    pipeline = make_pipeline(StandardScaler(), heddle.KMeans(device=heddle.Device("cpu"))).set_output(
        transform="pandas"
    )
    best = GridSearchCV(pipeline, {"kmeans__n_clusters": [2, 5]}, cv=2).fit(frame).best_estimator_
    copy = pickle.loads(pickle.dumps(best))
    assert copy[-1].clusters_.band_names == ("wet", "dry", "soil")
    assert list(copy.transform(frame)) == [f"kmeans{index}" for index in range(5)]
    assert (copy.predict(frame) == best[-1].labels_).all()
    copy[-1].cluster_centers_[0] += 1
    with refused("no effect"):
        copy.predict(frame)


@pytest.mark.parametrize("dress", [np.ascontiguousarray, np.asfortranarray, np.ma.array, pd.DataFrame])
def test_a_fit_copies_no_values_in_python(dress):
    rows = dress(blobs(100_000, 8))
    heddle.KMeans(2).fit(rows[:10])
    tracemalloc.start()
    try:
        heddle.KMeans(2, max_iter=1).fit(rows)
        assert tracemalloc.get_traced_memory()[1] < 100_000 * 8
    finally:
        tracemalloc.stop()


@pytest.fixture
def raster():
    coordinates = {
        "band": ["wet", "dry", "soil"],
        "y": np.arange(50)[::-1] * 5.0,
        "x": np.arange(60) * 5.0,
        "spatial_ref": 0,
    }
    values = blobs().T.reshape(3, 50, 60).copy()
    values[1, 0, 0] = np.nan
    return xr.DataArray(values, coordinates, ("band", "y", "x"), attrs={"grid_mapping": "spatial_ref", "units": "t/ha"})


def test_a_raster_gives_a_raster_with_its_coordinates(raster):
    model = heddle.KMeans(5).fit(raster)
    zones = model.labels_
    assert (zones.dims, zones.name, set(zones.coords)) == (("y", "x"), "zone", {"y", "x", "spatial_ref"})
    assert zones.y.equals(raster.y)
    assert zones.attrs == {"grid_mapping": "spatial_ref", "_FillValue": -1}
    assert zones.values.ravel().tolist() == [-1, *nearest(blobs(), model.cluster_centers_)[1:]]
    assert model.clusters_.band_names == ("wet", "dry", "soil")
    for same in raster.transpose("y", "band", "x"), raster.transpose(..., "band"), raster.to_dataset("band"):
        assert (model.predict(same) == zones).all()
    assert model.transform(raster).dims == ("y", "x", "cluster")
    assert model.score(raster) == pytest.approx(-model.inertia_)
    assert heddle.KMeans(3).fit_predict(raster[0]).dims == ("y", "x")
    assert heddle.simplify(zones, smoothing=1).x.equals(raster.x)


def test_rasters_are_matched_by_dimension_and_grid(raster):
    layers = [heddle.Layer(raster[:2]), raster[2].T]
    assert facts(heddle.kmeans(layers, 4)) == facts(heddle.kmeans(raster, 4))
    with refused("different grids"):
        heddle.kmeans([heddle.Layer(raster[0]), raster[1].sortby("y")], 4)
    with refused("band_axis"):
        heddle.kmeans(raster.rename(band="year"), 4)
    assert len(heddle.KMeans(4, band_axis="year").fit(raster.rename(band="year")).cluster_centers_[0]) == 3


def test_an_undecoded_raster_is_read_in_its_units():
    attributes = {"_FillValue": -1, "scale_factor": 0.5, "add_offset": 1}
    model = heddle.KMeans(2).fit(raster := xr.DataArray(np.int16([[0, 2, -1, 16, 18]]), attrs=attributes))
    assert (model.cluster_centers_.tolist(), model.labels_.values.tolist()) == ([[1.5], [9.5]], [[0, 0, -1, 1, 1]])
    assert model.transform(raster).values[0, 0].tolist() == [0.5, 8.5]


@pytest.mark.parametrize("weight", [-1, np.nan, np.inf])
def test_score_refuses_the_weights_that_fit_does(weight):
    rows, weights = np.array([[0.0], [1], [np.nan]]), np.array([1, weight, 1])
    model = heddle.KMeans(1).fit(rows)
    for method in heddle.KMeans(1).fit, model.score:
        with refused("weight"):
            method(rows, sample_weight=weights)
    assert model.score(rows, sample_weight=np.roll(weights, 1)) == -0.5


def test_bands_in_another_order_are_refused(raster):
    model = heddle.KMeans(3).fit(raster)
    for method in model.predict, model.transform, model.score, model.clusters_.predict:
        for swapped in raster[::-1], raster.to_dataset("band")[["dry", "wet", "soil"]]:
            with refused("wet", "order"):
                method(swapped)
    assert model.predict(raster.assign_coords(band=[1, 2, 3])).equals(model.labels_)


def test_every_call_matches_rasters_by_dimension(raster):
    square = raster[0, :, :50]
    zones = heddle.kmeans(square, 3).labels
    assert heddle.dot(square, square.T) == heddle.dot(square, square)
    assert heddle.sum(square, mask=(square > 0).T) == heddle.sum(square, mask=square > 0)
    statistics = heddle.ZoneStatistics(3)
    statistics.add(square, zones.T)
    assert statistics.table().means == pytest.approx(heddle.kmeans(square, 3).centres)
    with refused("strided"):
        heddle.kmeans(square, 3, labels=xr.DataArray(np.zeros((50, 50), "i4"), dims=("x", "y")))
    with refused("labels", "(50, 60)", "(60, 50)"):
        heddle.kmeans(raster[0], 3, labels=np.zeros((60, 50), "i4"))


def test_what_a_file_says_of_a_raster_is_kept(raster):
    def stored(**attributes):
        return xr.DataArray(np.int8([1, 2, -9, 9, 10]), attrs=attributes)

    assert heddle.kmeans(stored(missing_value=-9), 2).centres.tolist() == [[1.5], [9.5]]
    assert heddle.sum(stored(_FillValue=-9)) == 22
    for wrong in stored(_Unsigned="true"), stored(_FillValue=-9, missing_value=1):
        with refused("decode_cf"):
            heddle.kmeans(wrong, 2)
    zones = heddle.kmeans(raster.to_dataset("band").reset_coords("spatial_ref"), 3).labels
    assert "spatial_ref" in zones.coords
    assert (heddle.simplify(xr.decode_cf(zones.to_dataset()).zone) == zones).all()


def test_a_frames_columns_are_bands_in_their_own_types():
    wet, dry = np.float32([1, 2, -3.4e38, 5, 9, 10]), pd.array([0, 0, 0, None, 4, 4], "Int64")
    frame = pd.DataFrame({"wet": wet, "dry": dry})
    model = heddle.KMeans(2, nodata=-3.4e38).fit(frame)
    for clusters in model.clusters_, heddle.kmeans(frame, 2, nodata=-3.4e38):
        assert (clusters.centres.tolist(), clusters.band_names) == ([[1.5, 0], [9.5, 4]], ("wet", "dry"))
    assert model.score(frame) == -1
    assert facts(heddle.kmeans(pd.DataFrame(blobs()), 3)) == facts(heddle.kmeans(blobs(), 3, band_axis=1))


def test_one_weight_for_all_cells(raster):
    for given in blobs(), raster, raster.to_dataset("band"), raster.chunk(y=20):
        model = heddle.KMeans(3).fit(given, sample_weight=2)
        assert model.inertia_ == pytest.approx(-2 * model.score(given))


def test_the_habits_of_scikit_learns_users():
    rows = blobs(bands=1)
    model = heddle.KMeans(3, n_init="auto", random_state=0).fit(rows)
    assert model.clusters_.method == "optimal"
    with refused("masked"):
        model.score(rows, sample_weight=np.ma.masked_less(np.arange(3000), 9))
    with refused("Transpose"):
        heddle.KMeans(3, band_axis=0).fit(blobs().T)
