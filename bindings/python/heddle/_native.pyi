"""Each function of heddle.h, less its prefix. See native/module.cpp."""

from typing import Any

class Array:
    buffer: object
    queue: Any
    is_foreign: bool
    needs_wait: bool
    is_strided: bool
    is_read_only: bool

def __getattr__(name: str) -> Any: ...
