import os
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import heddle
import numpy as np
import pytest
from support import OnlyDLPack, blobs, facts, nearest, refused


@pytest.mark.parametrize("count", [0, 1, 511, 513])
def test_dot(device, count):
    x = np.arange(count, dtype="f4")
    assert heddle.dot(x, x, device=device) == sum(value**2 for value in range(count))
    assert heddle.dot(device.upload(x), OnlyDLPack(x)) == sum(value**2 for value in range(count))
    assert heddle.last_placement().device == device.id


def test_dot_of_lists_views_and_masked_arrays():
    assert heddle.dot([1, 2], np.arange(4)[::2]) == 4
    assert heddle.dot(np.ma.masked_invalid([1, np.nan, 3]), [2, np.inf, 4]) == 14
    for y, words in (np.ones((3, 2)), "one shape"), (np.ones((2, 3), "f4"), "float32"), (np.ones((2, 3), "U1"), "U1"):
        with refused(words):
            heddle.dot(np.ones((2, 3)), y)


def test_reductions_skip_no_data(device):
    values = np.array([[1, -9999], [np.nan, 4]], "f4")
    for given, options in (
        (values, {"nodata": -9999}),
        (np.ma.masked_less(values, 0), {}),
        (values, {"mask": values > 0}),
    ):
        reductions = heddle.sum, heddle.min, heddle.max, heddle.count
        assert [reduce(given, **options, device=device) for reduce in reductions] == [5, 1, 4, 2]
    assert np.isnan(heddle.sum(values, device=device))
    with refused("shape"):
        heddle.sum(values, mask=np.ones(4, bool))


def test_more_than_two_to_the_31_cells(device):
    cells = np.zeros(2**31 + 5, "u1")
    cells[-5:] = 200
    assert heddle.sum(cells, device=device) == 1000
    zones = heddle.kmeans(cells, 2, labels=np.empty(cells.size, "u1"), device=device)
    assert zones.counts.tolist() == [2**31, 5]
    assert zones.labels[-6:].tolist() == [0, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (np.float32([1, 2, -3.4e38, 9, 10]), {"nodata": -3.4e38}),
        (np.int16([1, 2, 0, 9, 10]), {"nodata": 0}),
        ([1, 2, np.nan, 9, 10], {}),
        ([1, 2, np.inf, 9, 10], {"method": "lloyd"}),
        ([1, 2, 5, 9, 10], {"mask": [True, True, False, True, True]}),
        ([1, 2, 5, 9, 10], {"mask": np.int64([1, 1, 0, 1, 1])}),
        ([1, 2, 5, 9, 10], {"mask": np.ma.array([True] * 5, mask=[0, 0, 1, 0, 0])}),
        (np.float16([1, 2, -9999, 9, 10]), {"nodata": -9999}),
        (np.array([1, 2, 5, 9, 10], ">i8"), {"nodata": 5}),
        (heddle.Layer(np.uint8([0, 2, 255, 16, 18]), nodata=255, scale=0.5, offset=1), {}),
    ],
)
def test_no_data_has_no_label(device, values, options):
    zones = heddle.kmeans(values, 2, **options, device=device)
    assert (zones.centres.tolist(), zones.labels.tolist()) == ([[1.5], [9.5]], [0, 0, -1, 1, 1])


def test_hard_numbers(device):
    def fit(values, k, **options):
        return heddle.kmeans(np.float32(values), k, **options, device=device)

    assert fit([0, 1e-9, 2e-9], 2, nodata=0).valid == 2
    assert fit([-1.0001, -0.9999, 0.9999, 1.0001], 2).inertia == pytest.approx(4e-8, rel=0.01)
    assert fit([-9, -8, -2, -1, 1e30], 3).counts.tolist() == [2, 2, 1]
    assert fit([0, 1, 2, 3, 1000], 3, init="even").counts.min() > 0
    assert fit(np.repeat([200.1, 100.1], 2 * 10**7), 2, labels=False).centres.ravel() == pytest.approx([100.1, 200.1])
    rows = np.float32([[0, 0], [0, 0.5], [1, 64], [1, 64.5]])
    for offset in 0, 100_000, 4_650_000:
        zones = fit(rows + offset, 2, band_axis=1)
        assert zones.labels.tolist() == zones.predict(rows + offset, band_axis=1).tolist() == [0, 0, 1, 1]
    with refused("valid cell", kind=heddle.NoDataError):
        fit([np.nan], 1)


def test_every_layout_and_thread_count_gives_the_same_bytes(device):
    rows = blobs()
    expected = heddle.kmeans(rows, 5, band_axis=1, device=heddle.Device("cpu").create_queue(1))
    assert (expected.labels == nearest(rows, expected.centres)).all()
    assert (np.diff(expected.centres[:, 0]) > 0).all()
    for values, axis in [
        (np.asfortranarray(rows), 1),
        (rows.T.reshape(3, 50, 60), 0),
        (np.repeat(rows, 2, axis=0)[::2], -1),
        ([heddle.Layer(rows[:, :2], band_axis=1), rows[:, 2]], None),
        (list(rows.T), None),
        (list(rows), 1),
        (device.upload(rows), 1),
    ]:
        zones = heddle.kmeans(values, 5, band_axis=axis, device=device)
        labels = zones.labels.download() if isinstance(values, heddle.Buffer) else zones.labels
        assert (facts(zones), labels.ravel().tolist()) == (facts(expected), expected.labels.tolist())


def test_a_masked_array_gives_masked_labels():
    rows = np.ma.masked_equal([[1, 1], [2, 0], [9, 9]], 0)
    assert heddle.kmeans(rows, 2, band_axis=1).labels.tolist() == [0, None, 1]
    assert heddle.kmeans([rows.data[:, 0], rows[:, 1]], 2, band_axis=0).labels.tolist() == [0, None, 1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"k": -1}, "k must be a whole number"),
        ({"k": 0}, "from 1"),
        ({"k": 2.5}, "k must be a whole number"),
        ({"method": "best"}, "'optimal'"),
        ({"tol": 0}, "no option tol"),
        ({"init": np.zeros((3, 2))}, "(2, 3)"),
        ({"init": print}, "function"),
        ({"max_iterations": 0}, "at least one"),
        ({"weights": np.ones(5)}, "shape"),
        ({"band_axis": 3}, "band_axis"),
        ({"labels": np.zeros(4)}, "int32"),
        ({"values": [heddle.Layer(np.ones((2, 3))), np.ones((3, 2))], "band_axis": None}, "Layer 2"),
        ({"values": heddle.Layer(np.ones(3))}, "belongs in each Layer"),
        ({"values": np.ones((4, 0))}, "at least one band"),
    ],
)
def test_wrong_options_are_named(options, words):
    with refused(words):
        heddle.kmeans(**{"values": blobs(4), "k": 2, "band_axis": 1} | options)


def test_a_callbacks_exception_reaches_the_caller():
    def progress(stage, done):
        raise KeyError(stage)

    with pytest.raises(KeyError):
        heddle.kmeans(blobs(), 2, progress=progress)
    assert heddle.sum([1]) == 1


def test_models_and_suggestions(tmp_path):
    rows = blobs()
    fits = [heddle.kmeans(rows, k, band_axis=1, restarts=3, band_names=["a", "b", "数"]) for k in range(2, 8)]
    best = heddle.suggest(fits)
    assert len(best) == 5
    best.save(tmp_path / "model.json")
    for copy in heddle.Clusters.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(best)):
        assert (facts(copy), copy.band_names) == (facts(best), ("a", "b", "数"))
        assert (copy.predict(rows, band_axis=1) == best.labels).all()
    with pytest.raises(OSError, match="absent"):
        best.save(tmp_path / "absent/model.json")
    with pytest.raises(heddle.NotFoundError, match="absent"):
        heddle.Clusters.load(tmp_path / "absent")
    os.truncate(tmp_path / "model.json", 2**32)
    with pytest.raises(heddle.FileError, match="2048 MiB"):
        heddle.Clusters.load(tmp_path / "model.json")
    with pytest.warns(heddle.Notice, match="by their order"):
        best.check_bands(["b", "c", "数"])


@pytest.mark.parametrize("bands", [1, 3])
def test_chunks_at_hand_and_elsewhere(device, bands):
    rows = blobs(bands=bands)
    chunks = {first: heddle.Layer(rows[first : first + 1000], band_axis=1) for first in (0, 1000, 2000)}
    feeds = []

    def add_all(feed):
        feeds.append(feed)
        feed.add(chunks[1000], 1000)
        summaries = [heddle.run_pass(feed.encoded_pass, chunks[first], first, device=device) for first in (2000, 0)]
        feed.add_summary(heddle.merge_summaries(*summaries))

    zones = heddle.kmeans_chunks(add_all, chunks[0], len(rows), 4, device=device)
    assert facts(zones) == facts(heddle.kmeans(rows, 4, band_axis=1))
    with refused("closed"):
        feeds[0].add(chunks[0], 0)
    with refused("3000 cells", "1000"):
        heddle.kmeans_chunks(lambda feed: feed.add(chunks[0], 0), chunks[0], len(rows), 4)


def test_zones():
    labels = np.array([[0, 0, 1, 1], [0, 2, 1, -1], [0, 0, 1, 1]])
    simple = heddle.simplify(labels, least_patch=2)
    assert (simple[1].tolist(), labels[1, 1]) == ([0, 0, 1, -1], 2)
    statistics = heddle.ZoneStatistics(2)
    statistics.add(np.tile([1, 3, 10, 10], (3, 1)), simple, areas=25)
    table = statistics.table()
    assert (table.areas.tolist(), table.means.tolist(), table.deviations.tolist()) == (
        [150, 125],
        [[2], [10]],
        [[1], [0]],
    )
    with refused("shape"):
        statistics.add(np.ones((4, 3)), simple)


def test_a_thread_that_outlives_its_pass_is_refused():
    started, ended = threading.Event(), threading.Event()
    late = []

    class Slow:
        def __array__(self, dtype=None, copy=None):
            started.set()
            ended.wait()
            return np.ones(3)

    def add_all(feed):
        late.append(pool.submit(feed.add, Slow(), 0))
        started.wait()
        raise KeyError

    with ThreadPoolExecutor(1) as pool:
        try:
            with pytest.raises(KeyError):
                heddle.kmeans_chunks(add_all, np.ones(3), 3, 1)
        finally:
            ended.set()
        with refused("closed"):
            late[0].result()
