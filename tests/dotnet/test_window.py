"""Presses the WinForms example's buttons under Mono, and reads the answers that it echoes to the terminal."""

import os
import subprocess
from contextlib import contextmanager
from itertools import takewhile

import pytest
from support import PROGRAMS, run


@contextmanager
def started(*command, **options):
    # The limit ends a window that never answers.
    with subprocess.Popen(["timeout", "300", *command], stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Window:
    def __init__(self, process, environment):
        self.process, self.environment = process, environment
        assert self.answer().startswith("Type N")
        self.xdotool("search", "--sync", "--onlyvisible", "--name", "Heddle", "windowfocus", "--sync")

    def xdotool(self, *arguments):
        run("xdotool", *arguments, env=self.environment)

    def answer(self):
        return "".join(takewhile(str.strip, self.process.stdout))

    def press(self, mnemonic):
        self.xdotool("key", f"alt+{mnemonic}")
        return self.answer()

    def type_n(self, text):
        self.xdotool("key", "alt+n", "Home", "shift+End", "BackSpace", "type", "--", text)

    def type_kernel(self, text):
        self.xdotool("key", "alt+e", "ctrl+Home", "ctrl+shift+End", "BackSpace", "type", "--", text)


@pytest.fixture(scope="module")
def window():
    with started("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp") as screen:
        environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        with started("mono", PROGRAMS / "DotWindow/release/DotWindow.exe", env=environment) as process:
            yield Window(process, environment)


def test_the_cpu_button_gives_the_product_and_both_times(window):
    window.type_n("4")
    product, transfer, compute = window.press("c").splitlines()
    assert product.startswith("x . y = 30 for N = 4 on cpu")
    assert transfer == "Transfer: none"
    assert compute.startswith("Compute:")


@pytest.mark.parametrize("text", ["many", "0", "-5", "1.5", "99999999999"])
def test_a_bad_n_gets_a_message(window, text):
    window.type_n(text)
    assert window.press("c") == f'N must be a whole number from 1 to 134217728, not "{text}".\n'


def test_the_chart_ends_with_a_verdict(window):
    assert "GPU" in window.press("s")


def test_an_edited_kernel_runs_and_a_wrong_one_gets_a_message(window):
    window.type_n("4")
    assert "z starts with 1 4 9 16" in window.press("r")
    head = "__global__ void f(const float* x, const float* y, float* z, int n)"
    window.type_kernel(head + " { z[n] = 7; }")
    assert "editor.cu" in window.press("r")
    window.type_kernel(head + " { if (threadIdx.x == 0) z[1] = 7; }")
    assert "z starts with 0 7 0 0" in window.press("r")
    window.type_kernel(head + " { widht; }")
    assert "widht" in window.press("r")
