"""Figures as findings, reports and comparisons say them."""

import pytest

from rigidkit.exporter.wording import length_text, mass_text, number_text, seconds_text


@pytest.mark.parametrize(
    ("metres", "digits", "words"),
    [
        (1e-12, 3, "0 mm"),
        (0.0042, 3, "4.2 mm"),
        (0.009999, 3, "1 cm"),
        (0.2333, 3, "23.3 cm"),
        (0.2333, 2, "23 cm"),
        (0.996, 3, "99.6 cm"),
        (0.996, 2, "1 m"),
        (0.9999, 3, "1 m"),
        (1234.4, 3, "1,234 m"),
    ],
)
def test_a_length_takes_the_unit_that_suits_it_once_rounded(metres, digits, words):
    assert length_text(metres, digits) == words


def test_only_estimates_lose_digits_before_the_point():
    assert [number_text(value) for value in (22_587.2, 99.97, -0.0)] == ["22,587", "100", "0"]
    assert (mass_text(22_587.2), seconds_text(1 / 3)) == ("22,600 kg", "0.333 s")
