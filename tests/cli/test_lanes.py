import re
import struct
from pathlib import Path

import numpy as np
from support import run


def test_the_lane_example_is_right_to_five_pixels_and_draws_what_it_found(device):
    shown = run("lanes.bmp", "500", program="heddle-lanes", env={"HEDDLE_DEVICE": device}).stdout
    errors = [float(error) for error in re.findall(r"(\S+) px", shown)]
    assert len(errors) == 7
    assert max(errors) <= 5
    assert [len(re.findall(f"^{name} ", shown, re.MULTILINE)) for name in ("motorway", "town", "parking")] == [2, 4, 7]

    picture = Path("lanes.bmp").read_bytes()
    assert struct.unpack_from("<2sI12xii", picture) == (b"BM", len(picture), 1280, 720)
    row = np.frombuffer(picture, np.uint8, offset=54).reshape(720, 1280, 3)[200]
    left = np.flatnonzero((row == (0, 0, 255)).all(axis=1))[0]
    assert row[left - 3, 0] > 100, "the left line is drawn on paint, which is brighter than the road"
