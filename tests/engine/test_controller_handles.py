"""What the handles of all controllers have in common."""

import pytest

from controlled_scenes import car, lift, walker


@pytest.mark.parametrize(
    ("scene", "name"), [(walker, "speed"), (walker, "jump"), (car, "torque"), (lift, "body")]
)
def test_to_set_what_would_have_no_effect_is_refused(scene, name):
    (handle,) = scene().world().controllers
    with pytest.raises(AttributeError, match=f"has no {name} to set"):
        setattr(handle, name, 2)
