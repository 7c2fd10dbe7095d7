"""The dotnet suite puts the SDK on the path, builds the examples and makes the packages before it runs these."""

import shutil

from support import ROOT, VERSION

collect_ignore = []
# CI has no time to install or make what these two need.
if not (shutil.which("Xvfb") and shutil.which("xdotool")):
    collect_ignore.append("test_window.py")
if not (ROOT / f"dist/Heddle.Nvrtc.{VERSION}.nupkg").exists():
    collect_ignore.append("test_nvrtc_package.py")
