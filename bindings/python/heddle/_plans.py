"""Files of recorded choices."""

import json
import os
from collections.abc import Iterable
from typing import Any, Literal

from heddle import _native
from heddle._calls import FilePath, number_of, several


def read_plan(path: FilePath) -> dict[str, Any]:
    """Checked, and in the present version of the format."""
    return dict(json.loads(_native.plan_read(os.fsencode(path))))


def diff_plans(first: FilePath, second: FilePath) -> list[dict[str, Any]]:
    """The "first" and the "second" plan's entry, or None, for each choice point at which they differ."""
    return list(json.loads(_native.plan_diff(os.fsencode(first), os.fsencode(second))))


def merge_plans(inputs: Iterable[FilePath], output: FilePath, *, keep: Literal["first", "last"] | None = None) -> None:
    """Adds their entries to `output`, which is made if need be. Without `keep`, a conflict is refused."""
    paths = [os.fsencode(path) for path in several(inputs)]
    _native.plan_merge(
        paths, len(paths), os.fsencode(output), number_of("keep", keep, {None: 0, "first": 1, "last": 2})
    )
