"""The cloth benchmark's verdicts. Its command runs in tests/conformance/test_cloth_samples.py."""

import pytest

from cloth import Export, Figures, report, verdicts

RAW = 4 * 3 * 5000 * 250


@pytest.mark.parametrize("share", [0.99, 1.01])
def test_a_cloth_verdict_follows_its_target(share):
    exports = [
        Export("json,binary", 1, 5 * share, 1e9 * share, RAW, 99, 0.001 * share),
        Export("json,binary", 5, 9, 1, RAW / 5 * share, 9, 0.001),
    ]
    found = Figures(5000, 250, 50, 1, exports, ["Python"])
    assert [holds for _, _, holds in verdicts(found)] == [share < 1] * 4
    assert report(found).count("**no**") == 4 * (share > 1)
