"""rigidkit.toml, and how it stacks with the other settings."""

import dataclasses
import random
import re

import pytest
from format_examples import DOCS

from rigidkit.engine import WorldSettings
from rigidkit.exporter import RigidKitError, config
from rigidkit.exporter.pipeline import prepare, settings_for
from rigidkit.exporter.settings import Layer, Metrics, Settings
from rigidkit.exporter.source import Source

EXAMPLE = re.search(r"```toml\n(.*?)```", (DOCS / "commands.md").read_text("utf-8"), re.DOTALL)[1]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "rigidkit.toml").write_bytes(text.encode(encoding))
        return config.read(tmp_path / "rigidkit.toml")

    return read


def test_the_manuals_example_gives_the_defaults_and_every_key(read):
    layer = read(EXAMPLE)
    roles = {"actor": ("Enemies", "NPC*")}
    world = WorldSettings(penetration_tolerance=0.001, simulation_distance=100)
    metrics = Metrics(tolerance=0.02, max_triangles=1000)
    assert Settings().under(layer) == Settings(metrics, roles, world=world)
    assert layer.world.keys() == vars(world).keys() - {"gravity"}
    assert layer.metrics.keys() == dataclasses.asdict(Metrics()).keys()
    assert [name for name, value in vars(layer).items() if value is None] == ["legacy"]  # a flag


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encoding_line_ends_and_letter_case_do_not_matter(read, encoding):
    text = '[Metrics]\r\nSMALL = 1\r\n[ROLES]\rActor = "Gegner Ä"\r\n'
    assert read(text, encoding) == Layer({"small": 1.0}, {"actor": ("Gegner Ä",)})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[metrics]\nsmal = 1", '"smal" is unknown in [metrics]. Did you mean "small"?'),
        ("[metrics]\nmax-parts = 1", 'Did you mean "max_parts"?'),
        ("[metric]\nsmall = 1", 'Did you mean "metrics"?'),
        ('[roles]\nactors = ["A"]', 'Did you mean "actor"?'),
        ('[roles]\nxyz = ["A"]', "Choose from: terrain, prop, actor"),
        ("small = 1", "Move it under [metrics]."),
        ("[[metrics]]\nsmall = 1", "metrics must be a table"),
        ('[metrics]\nsmall = "1 m"', 'small in [metrics] cannot be "1 m". Give a number of metres'),
        ("[metrics]\nsmall = -1", "small in [metrics] cannot be -1"),
        ("[metrics]\nsmall = nan", "cannot be NaN"),
        ("[metrics]\nfast = true", "fast in [metrics] cannot be true"),
        ("[metrics]\nfast = 2024-01-01", "cannot be 2024-01-01"),
        ("[metrics]\nmax_parts = 2.5", "Give a whole number"),
        ("[metrics]\nmax_hull_vertices = 3", "from 4 to"),
        ("[roles]\nactor = [1]", "collection names in quotes"),
        ('[export]\nauto = "no"', "Give true or false, with no quotes"),
        ("[metrics]\nsmall = 1\nSmall = 2", "small stands twice"),
        ("[metrics]\nsmall = 0,5", 'line 2, "small = 0,5"'),
        ("[metrics]\nsmall =\u00a01", "a no-break space does not belong here"),
        ("[roles]\nactor = [\u201cA\u201d]", "a left double quotation mark"),
        ("```toml\n[metrics]\n```", "a Markdown backtick"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_slip_is_named_with_its_file(read, text, words):
    with pytest.raises(RigidKitError) as caught:
        read(text)
    assert words in str(caught.value) and caught.value.path.endswith("rigidkit.toml")


def test_a_legacy_encoding_is_named(read):
    with pytest.raises(RigidKitError, match="Save it as UTF-8"):
        read('[roles]\nactor = ["Ä"]', "latin-1")


def test_random_typing_gives_settings_or_our_error(read):
    rng = random.Random(4)
    refused = 0
    for _ in range(300):
        at = rng.randrange(len(EXAMPLE))
        text = EXAMPLE[:at] + rng.choice('[]{}"=.,-#\n\0e9é') + EXAMPLE[at + rng.randrange(3) :]
        try:
            assert Settings().under(read(text)).metrics.small > 0
        except RigidKitError:
            refused += 1
    assert 0 < refused < 300


def test_the_nearest_file_counts_alone_in_any_letter_case(tmp_path, monkeypatch):
    deep = tmp_path / "levels" / "cave"
    deep.mkdir(parents=True)
    (tmp_path / "rigidkit.toml").write_text("[metrics]\nsmall = 1\nfast = 5")
    monkeypatch.chdir(deep)
    assert settings_for(Source(path="a.blend")).metrics == Metrics(small=1, fast=5)
    assert settings_for(Source(path="")) == Settings()  # a file that was never saved
    (deep.parent / "RigidKit.TOML").write_text("[metrics]\nsmall = 2")
    assert settings_for(Source(path="a.blend")).metrics == Metrics(small=2)


def test_the_scene_beats_the_file_and_a_flag_beats_both(tmp_path):
    (tmp_path / "rigidkit.toml").write_text(
        "[metrics]\nsmall = 1\nlarge = 9\n[world]\ntick_rate = 30\n[export]\nauto = true"
    )
    source = Source(path=str(tmp_path / "a.blend"), settings=Layer({"small": 2.0}, auto=True))
    assert settings_for(source, Layer(auto=False)) == Settings(
        Metrics(2, 9), world=WorldSettings(tick_rate=30)
    )
    assert prepare(source)[0].settings.tick_rate == 30


def test_small_must_not_exceed_large(tmp_path):
    (tmp_path / "rigidkit.toml").write_text("[metrics]\nsmall = 5")
    with pytest.raises(RigidKitError, match=r"rigidkit\.toml: .*small \(5 m\).*large \(4 m\)"):
        settings_for(Source(path=str(tmp_path / "a.blend")))
