"""Sums up JUnit and TAP reports. Fails if a test failed, if none ran, or in CI on a skip that is not for a GPU."""

import os
import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

ALLOWED_SKIP = "needs a GPU"


def skip_reason(case: ElementTree.Element) -> str | None:
    if case.get("status") == "notrun":
        return "disabled"
    skipped = case.find("skipped")
    if skipped is None:
        return None
    # GoogleTest puts the place in the source on a line before the reason.
    return skipped.get("message", "").strip().rpartition("\n")[2]


def main(reports: Path) -> int:
    passed = failed = 0
    skips: Counter[str] = Counter()
    for report in reports.glob("*.xml"):
        for case in ElementTree.parse(report).iter("testcase"):
            if case.find("failure") is not None or case.find("error") is not None:
                print(f"Failed: {case.get('classname')}.{case.get('name')}")
                failed += 1
            elif (reason := skip_reason(case)) is not None:
                skips[reason] += 1
            else:
                passed += 1
    for report in reports.glob("tap/**/*.t"):
        # The lines of a subtest are indented, so each counts once. A file that skips all its tests has only a plan.
        for verdict, name in re.findall(r"^(ok|not ok|1\.\.0)\b(.*)", report.read_text(errors="replace"), re.MULTILINE):
            if verdict == "not ok":
                print(f"Failed: {report.name}{name}")
                failed += 1
            elif skip := re.search(r"# skip (.*)", name, re.IGNORECASE):
                skips[skip[1]] += 1
            else:
                passed += 1

    for reason, count in skips.most_common():
        print(f"Skipped {count}: {reason}")
    wrongly_skipped = bool(os.environ.get("CI") and skips.keys() - {ALLOWED_SKIP})
    if wrongly_skipped:
        print(f'In CI the only reason to skip a test is "{ALLOWED_SKIP}".')
    if not passed + failed:
        print("No test ran.")
    print(f"{passed} passed, {failed} failed, {skips.total()} skipped")
    return 1 if failed or wrongly_skipped or not passed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
