"""The controllers' benchmark's verdict. Its scenes run in tests/conformance/test_traffic.py."""

import pytest

from controllers import Run, report


@pytest.mark.parametrize(("cost", "verdict"), [(0.016, "1.04x | yes"), (0.017, "0.98x | **no**")])
def test_the_verdict_is_against_real_time(cost, verdict):
    run = Run([cost] * 10, {"Governors": 0.005, "Solver": 0.04}, 60, {"actors": 2}, 1, 0)
    text = report({"lanes": run})
    assert f"| lanes | {verdict} |" in text
    assert f"| lanes | 0.50 | 0.00 | 0.00 | 0.00 | 4.00 | {1000 * cost - 4.5:.2f} |" in text
