import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import heddle
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
KERNELS = ROOT / "tests/runtime/kernels.cu"
START = f"import os, sys, heddle, numpy as np\nKERNELS = {str(KERNELS)!r}\n"


def refused(*words, kind=heddle.ArgumentError):
    return pytest.raises(kind, match="(?s)" + ".*".join(map(re.escape, words)))


def start_child(program, *arguments, **variables):
    command = [sys.executable, "-c", START + textwrap.dedent(program), *map(str, arguments)]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def child(program, *arguments, **variables):
    """What a new Python prints, which must succeed."""
    with start_child(program, *arguments, **variables) as process:
        try:
            printed = process.communicate(timeout=120)[0]
        finally:
            process.kill()
    assert process.returncode == 0, printed
    return printed.strip()


def blobs(count=3000, bands=3, dtype="f4"):
    random = np.random.default_rng(count)
    centres = random.uniform(-10, 10, (5, bands))
    return (centres[random.integers(5, size=count)] + random.normal(size=(count, bands))).astype(dtype)


def nearest(rows, centres):
    return ((rows[:, None].astype(float) - centres) ** 2).sum(2).argmin(1)


def facts(clusters):
    return clusters.centres.tobytes(), clusters.counts.tolist(), clusters.inertia, clusters.method


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class OnlyInterface:
    def __init__(self, array, **changes):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__ | changes
