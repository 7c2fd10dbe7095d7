"""An output appears whole or not at all."""

import fcntl
import os
import resource
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import numpy as np
import pytest
from support import FAILURE, WRONG_CALL, error_of, folder_contents, raster, run, saved, written

ZONE = ("kmeans", "in.npy", "-k", 2, "--device", "cpu")


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_write_that_fails_keeps_the_old_file():
    saved(np.arange(10_000))
    written("zones.npy", "last year's")
    assert "zones.npy" in error_of(FAILURE, *ZONE, "-o", "zones.npy", preexec_fn=limit_files_to(4096))


@pytest.mark.gdal
def test_a_preview_that_fails_holds_back_the_geotiff():
    words = ["kmeans", raster(np.eye(3)), "-k", 2, "--device", "cpu", "-o", "zones.tif", "--preview", "zones.png"]
    written("zones.tif", "last year's")
    assert "zones.png" in error_of(FAILURE, *words, preexec_fn=limit_files_to(6000))


@pytest.mark.gdal
@pytest.mark.parametrize("missing", [1, 5000, 20_000])
def test_a_geotiff_that_is_cut_short_keeps_the_old_file(missing):
    cells = np.random.default_rng(1).random((300, 300), "f4")
    words = ["kmeans", raster(cells), "-k", 5, "--device", "cpu", "-o", "zones.tif"]
    run(*words)
    limit = limit_files_to(Path("zones.tif").stat().st_size - missing)
    assert "File too large" in error_of(FAILURE, *words, preexec_fn=limit)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_the_input_is_never_replaced(link):
    link(Path("link.npy"), saved([1, 2]))
    for name in ("in.npy", "./in.npy", "link.npy"):
        assert "replace the input" in error_of(WRONG_CALL, *ZONE, "-o", name)


@pytest.mark.gdal
@pytest.mark.parametrize("prefix", ["", "GTIFF_DIR:1:"])
def test_nor_is_a_file_behind_nested_vrts(prefix):
    source = prefix + raster(np.eye(3), "-a_ullr", 0, 3, 3, 0)
    for name in ("first.vrt", "second.vrt", "third.vrt"):
        written(
            name,
            '<VRTDataset rasterXSize="3" rasterYSize="3"><VRTRasterBand dataType="Float64" band="1"><SimpleSource>'
            f"<SourceFilename>{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
        )
        source = name
    assert "replace the input" in error_of(WRONG_CALL, "kmeans", source, "-k", 2, "-o", "in.tif")
    assert run("kmeans", source, "-k", 2, "-o", "zones.tif").stderr == ""


def test_a_place_that_cannot_be_written():
    saved([1, 2])
    Path("folder.npy").mkdir()
    assert "no folder" in error_of(FAILURE, *ZONE, "-o", "absent/zones.npy")
    assert "not a regular file" in error_of(FAILURE, *ZONE, "-o", "folder.npy")


def test_replacing_keeps_links_and_permissions():
    saved([1, 2])
    target = Path(written("archive/zones.npy", "last year's"))
    target.chmod(0o600)
    Path("latest.npy").symlink_to(target)
    run(*ZONE, "-o", "latest.npy")
    assert np.load(target).tolist() == [1, 2]
    assert target.stat().st_mode & 0o777 == 0o600
    assert Path("latest.npy").is_symlink()


def test_a_writer_that_is_killed_half_way_leaves_the_old_file():
    saved(np.arange(1 << 24), np.uint8)
    old = Path(written("zones.npy", "old"))
    words = ["heddle", "kmeans", "in.npy", "-k", "2", "-o", old, "--device", "cpu"]
    for _ in range(100):
        with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not any(Path().glob(".heddle-*")):
                pass
            process.kill()
        if any(Path().glob(".heddle-*")):
            break
        old.write_text("old")  # It was too quick for the signal.
    assert any(Path().glob(".heddle-*"))
    assert old.read_text() == "old"


def test_a_full_standard_output_is_a_failure():
    saved([1, 2])
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(["heddle", *map(str, ZONE)], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == FAILURE
    assert "standard output" in done.stderr


def bytes_waiting(pipe):
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing(number):
    words = ["kmeans", saved([1, 2, -9999]), "-k", "5", "--device", "cpu"]
    first_message, _ = run(*words).stderr.encode().splitlines(keepends=True)
    before = folder_contents()
    # With room for only one of its two messages, the command is held in the middle of its work.
    reader, writer = os.pipe()
    capacity = fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)
    os.write(writer, b" " * (capacity - len(first_message)))
    process = subprocess.Popen(["heddle", *words, "-o", "zones.npy"], stderr=writer)
    os.close(writer)
    deadline = time.monotonic() + 60
    while bytes_waiting(reader) < capacity and time.monotonic() < deadline:
        time.sleep(0.01)
    process.send_signal(number)
    with os.fdopen(reader) as messages:
        assert "Interrupted" in messages.read()
    assert process.wait() == -number
    assert folder_contents() == before
