"""What a traced program imports to pretend that it uses a GPU, through the stand-ins of tests/watching."""

import ctypes
import functools
import itertools
import os
import struct
import time

EPOCH = 1_790_000_000 * 10**9
COPY, FILL, CONTEXT, KERNEL, PEER_COPY = 1, 2, 9, 10, 22

clock = itertools.count(0, 10_000)


def start():
    ctypes.CDLL(os.environ["PRETEND_DRIVER"]).cuInit(0)


@functools.cache
def cupti():
    """The one that the plug-in has opened."""
    return ctypes.CDLL("libcupti.so.13", os.RTLD_NOLOAD)


@functools.cache
def address_of(name):
    """CUPTI's names last as long as the process."""
    duplicate = ctypes.CDLL(None).strdup
    duplicate.restype = ctypes.c_void_p
    return duplicate(name if isinstance(name, bytes) else name.encode())


def record(layout, *fields):
    data = struct.pack("<" + layout, *fields)
    cupti().stand_in_record(data, len(data))


def interval(at, nanoseconds):
    if nanoseconds is None:
        return 0, 0
    begin = EPOCH + (next(clock) if at is None else at)
    return begin, begin + nanoseconds


def launch(name, grid=(1, 1, 1), block=(32, 1, 1), *, ns=1500, at=None, gpu=0, context=1, stream=7, **more):
    shared, cluster = more.get("shared", (0, 0)), more.get("cluster", (0, 0, 0))
    fields = [more.get("registers", 16), *interval(at, ns), gpu, context, stream, *grid, *block, *shared]
    record("I2xH8x2Q8x3I6I2I20xQ44xI16x3I28x", KERNEL, *fields, address_of(name), more.get("graph", 0), *cluster)


def transfer(kind, direction, size, stream=7):
    record("IB3x3Q3I44x", kind, direction, size, *interval(None, 2000), 0, 1, stream)


def green_context(context, units):
    record("2I12xBxH8x", CONTEXT, context, 1, units)


def wait_for_a_flush():
    while cupti().stand_in_holds_records():
        time.sleep(0.01)
