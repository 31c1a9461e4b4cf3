"""Slips in a .rk.json that was edited by hand."""

import re

import pytest
from format_examples import FROZEN

from rigidkit.exporter import RigidKitError
from rigidkit.exporter.formats.files import decode

TEXT = (FROZEN / "version_1.rk.json").read_text("utf-8")


def refusal(text):
    with pytest.raises(RigidKitError) as caught:
        decode(text.encode())
    return caught.value.finding


@pytest.mark.parametrize("slip", [str.title, str.upper, "{}s".format], ids=["Key", "KEY", "keys"])
@pytest.mark.parametrize("key", ["format", "version", "world", "name", "type", "radius", "value"])
def test_a_misspelt_key_is_named_with_the_right_one(key, slip):
    for match in list(re.finditer(f'"{key}":', TEXT))[:: -1 if key == "type" else 1][:2]:
        finding = refusal(f'{TEXT[: match.start()]}"{slip(key)}":{TEXT[match.end() :]}')
        assert f'the key "{slip(key)}" is unknown' in finding.message
        assert finding.remedy == f'Did you mean "{key}"?'
    assert f'"{key}":' in TEXT


def test_a_key_with_nothing_like_it_is_missing():
    text = '{"format": "rigidkit", "version": 1, "shapes": [{"radius": 1}]}'
    assert refusal(text).message == 'At shapes[0]: the key "type" is missing.'


def test_other_json_that_mentions_rigidkit_is_not_taken_for_a_slip():
    assert refusal('{"name": "rigidkit", "version": 1}').code == "file-wrong-kind"
