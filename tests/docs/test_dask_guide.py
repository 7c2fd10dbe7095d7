"""The cluster of the Dask guide starts, on loopback, and its program runs there."""

import os
import signal
import socket
import subprocess
import sys

import dask.array as da
import numpy as np
from pages import blocks
from support import run


def test_the_guide_zones_rows_on_its_cluster():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    (commands,), (program,) = (blocks(language, page="dask.md") for language in ("sh", "python"))
    private = "--no-dashboard --dashboard-address 127.0.0.1:0 --host"
    script = commands.text.replace("dask scheduler", f"dask scheduler {private} {address}")
    script = script.replace("scheduler:8786", f"{address} {private} 127.0.0.1").replace("0 1 2 3", "0 1")
    da.to_npy_stack("rows", da.from_array(np.float32(np.arange(800) % 8).reshape(-1, 1).repeat(2, 1), 200))
    with subprocess.Popen(["bash", "-c", script + "wait"], start_new_session=True) as cluster:
        try:
            run("-c", program.text.replace("scheduler:8786", address), program=sys.executable)
        finally:
            os.killpg(cluster.pid, signal.SIGKILL)
    assert da.from_npy_stack("zones").compute().tolist() == list(range(8)) * 100
