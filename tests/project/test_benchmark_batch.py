"""The batch benchmark's verdicts. Its command runs in the `peers` stage of CI."""

import pytest

from batch import Figures, report, verdicts


@pytest.mark.parametrize("good", [True, False])
def test_a_batch_verdict_follows_its_target(good):
    share = 0.99 if good else 1.01
    imported = ["numpy"] if good else ["bpy", "numpy"]
    found = Figures("hulls", 100, 2, 50 / share, 10, 0.5 * share, 100, imported, good, ["Python"])
    assert [holds for _, _, holds in verdicts(found)] == [good] * 4
    assert report(found).count("**no**") == 4 * (not good)
