"""The manual's command lines parse, its TOML is read, and the files that it names exist."""

import re
import shlex
from itertools import takewhile
from pathlib import Path

import pytest

from manual_examples import PAGES, ROOT, blocks
from rigidkit.cli.arguments import UsageError, parse
from rigidkit.exporter import config
from rigidkit.exporter.settings import Layer

FOLDERS = "addon|benchmarks|cli|docs|engine|examples|exporter|sample_blends|tests|tools"


def command_lines(text):
    """The arguments of each `rigidkit` in a block, or in a sentence if it has some there."""
    script = "".join(blocks(text, "sh|yaml")).replace("\\\n", " ")
    script = re.sub(r"\$\{\{.*?\}\}", "1", script)  # a CI's variable
    for line in script.splitlines() + re.findall(r"`(rigidkit [a-z]+ [^`]+)`", text):
        words = shlex.split(line, comments=True)
        while "rigidkit" in words:
            words = words[words.index("rigidkit") + 1 :]
            yield list(takewhile(lambda word: word not in ("&&", "|", ">"), words))


def refusals(text):
    for arguments in command_lines(text):
        for word in arguments:
            if re.fullmatch(r"\w+/?", word):  # it may be meant as a folder
                Path(word).mkdir(exist_ok=True)
        try:
            parse(arguments)
        except UsageError as error:
            yield f"rigidkit {shlex.join(arguments)}: {error.args[0]}"


def missing_files(text):
    named = re.findall(rf"(?<![\w/.-])(?:{FOLDERS})/[\w/.-]*[\w/]", text)
    return [name for name in named if not (ROOT / name).exists()]


def test_every_command_line_parses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    commands = {arguments[0] for arguments in command_lines(manual)}
    assert commands == {"export", "check", "inspect", "simulate", "diff"}
    assert list(refusals(manual)) == []


@pytest.mark.parametrize(
    "text",
    [
        "```sh\nls && uv run rigidkit export a.blend --formats gltf  # a remark\n```",
        "```yaml\n- run: rigidkit export art --shard ${{ matrix.shard }}/0\n```",
        "Then run `rigidkit inspect level.blend --unit mm`.",
    ],
)
def test_a_wrong_command_line_is_seen(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(list(refusals(text))) == 1


def test_every_toml_block_is_a_project_file(tmp_path):
    found = [block for page in PAGES for block in blocks(page.read_text("utf-8"), "toml")]
    assert found
    for block in found:
        (tmp_path / "rigidkit.toml").write_text(block, "utf-8")
        assert config.read(tmp_path / "rigidkit.toml") != Layer()


def test_the_projects_files_that_it_names_exist():
    assert missing_files("`engine/world.py`, and tools/none.py.") == ["tools/none.py"]
    assert [name for page in PAGES for name in missing_files(page.read_text("utf-8"))] == []
