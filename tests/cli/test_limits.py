"""Past a limit of docs/limits.md, the answer is a refusal that names it."""

import os

import pytest
from support import FAILURE, run, written


def refusal(*words):
    return run(*words, status=FAILURE).stderr


@pytest.mark.parametrize("endless", [False, True])
def test_the_library_reads_no_file_over_256_mib(endless):
    os.truncate(written("big", ""), (256 << 20) + 1)
    assert "at most 256 MiB" in refusal("compile", "/dev/zero" if endless else "big", "--arch", "cpu")
    assert "at most 256 MiB" in refusal("plan", "show", "big")


def test_a_source_or_a_header_has_64_mib_at_most():
    written("big.cuh", " " * ((64 << 20) + 1))
    for source in ("big.cuh", written("k.cu", '#include "big.cuh"')):
        assert "big.cuh has over 64 MiB" in refusal("compile", source, "--arch", "cpu")


def test_the_type_in_a_npy_nests_32_deep_at_most():
    def file(depth):
        kind = "[('a', " * depth + "'<f4'" + ")]" * depth
        header = f"{{'descr': {kind}, 'fortran_order': False, 'shape': (1,)}}".encode()
        return written("in.npy", b"\x93NUMPY\2\0" + len(header).to_bytes(4, "little") + header + bytes(4))

    assert "header is damaged" not in refusal("kmeans", file(15), "-k", 1)
    assert "header is damaged" in refusal("kmeans", file(100_000), "-k", 1)
