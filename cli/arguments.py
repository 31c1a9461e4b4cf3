"""The commands' arguments."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from ..exporter.meshfiles.kinds import CUSTOMARY_UP, UNITS
from ..exporter.spelling import suggest
from . import values
from .inputs import KINDS, is_blend, needs_blender

# Each worker is a whole Blender, of some hundreds of megabytes before it opens a file.
_MOST_DEFAULT_JOBS = 4
_GIT_ARGUMENTS = (1, 7, 9)  # to a diff driver: for a conflict, a change and a rename
SWITCHES = ("auto", "keep_addon_properties", "stretch_fast")  # named as in a Layer


class UsageError(Exception):
    """Arguments that make no sense. Its own arguments are the lines to print."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"error: {message}", f"See `{self.prog} --help`.")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser, commands = _parsers()
    if not argv:
        raise UsageError(*parser.format_help().splitlines())
    if not argv[0].startswith("-") and argv[0] not in commands:
        parser.error(f'There is no command "{argv[0]}". {suggest(argv[0], commands)}')
    if argv[0] not in commands:
        parser.parse_known_args(argv[:1])  # --help and --version end here
        parser.error(f"The command comes first: {', '.join(commands)}.")
    command = commands[argv[0]]
    options, unknown = command.parse_known_intermixed_args(argv[1:])
    if unknown and unknown[0].startswith("-"):
        flags = dict.fromkeys(re.findall(r"--[a-z-]+", command.format_usage()))
        flag = unknown[0].partition("=")[0]
        command.error(f'There is no option "{flag}". {suggest(flag, flags)}')
    if unknown:
        command.error(f'It takes one file, so "{unknown[0]}" is too much.')
    options.command = argv[0]
    if options.command in ("export", "check"):
        options.paths = values.expanded(options.paths)
    if options.command == "export":
        options.format = list(dict.fromkeys(options.format or values.DEFAULT_FORMATS))
    if options.command == "diff":
        _count_sides(options, command)
    _refuse_idle_flags(options, command)
    return options


def _count_sides(options: argparse.Namespace, command: argparse.ArgumentParser) -> None:
    if options.git is None and len(options.files) != 2:
        command.error("Give two files: the old and the new.")
    if options.git is not None and (options.files or len(options.git) not in _GIT_ARGUMENTS):
        command.error("--git comes last, and only git gives what follows it.")


def _refuse_idle_flags(options: argparse.Namespace, command: argparse.ArgumentParser) -> None:
    """A flag must apply to at least one input. A folder may hold any kind."""
    if options.command == "export" and options.strict is not None and not options.check:
        command.error("--strict applies only with --check.")
    if getattr(options, "git", None):  # one driver serves files of every kind
        return
    paths = getattr(options, "paths", None) or getattr(options, "files", None) or [options.file]
    if any(map(os.path.isdir, paths)):
        return
    for name in ("scene", "playback", "legacy"):
        if getattr(options, name) is not None and not any(map(is_blend, paths)):
            command.error(f"--{name} applies only to a .blend.")
    for name in SWITCHES:
        if getattr(options, name) is not None and not any(map(needs_blender, paths)):
            command.error(f"--{name.replace('_', '-')} applies only to a .blend or a mesh file.")
    silent = any(path.suffix.lower() in CUSTOMARY_UP for path in paths)
    if (options.up or options.unit) and not silent:
        command.error("--up and --unit apply only to .obj, .ply and .stl; others state their own.")


def _parsers() -> tuple[_Parser, dict[str, argparse.ArgumentParser]]:
    # No abbreviations: each would have to keep working when flags are added.
    parser = _Parser("rigidkit", description="Game physics from Blender files.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"rigidkit {__version__}")
    group = parser.add_subparsers(title="commands", metavar="COMMAND")
    commands: dict[str, argparse.ArgumentParser] = {}
    for name, summary, add_own in (
        ("export", "write .blend files as game scenes, and mesh files as props", _add_export),
        ("inspect", "list a file's bodies, their shapes, and why each was chosen", _add_file),
        ("simulate", "run a file's physics, and say where its bodies end", _add_simulate),
        ("check", "find what will go wrong in the game, and run the playtests", _add_check),
        ("diff", "say what differs between two files", _add_diff),
    ):
        commands[name] = group.add_parser(
            name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False
        )
        add_own(commands[name])
        _add_common(commands[name])
    return parser, commands


def _add_export(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=values.path, metavar="PATH", help=f"a {KINDS}, or a folder")
    add("-o", "--output", type=values.path, metavar="DIR", help="default: beside each input")
    add(
        "--format",
        type=values.formats,
        action="extend",
        metavar="LIST",
        help=f"any of {', '.join(values.FORMATS)}, with commas between (default: json,binary)",
    )
    add("--check", action="store_true", help="check each file, and write only those that pass")
    add("--force", action="store_true", help="also export the files that have not changed")
    _add_batch(parser)


def _add_check(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        type=values.path,
        metavar="PATH",
        help=f"a {KINDS}, an export, or a folder",
    )
    add("--html", type=values.page, metavar="FILE", help="also write a report")
    add(
        "--seconds",
        type=values.seconds,
        metavar="S",
        help="of the trial run, at most (default: 10)",
    )
    _add_batch(parser)


def _add_batch(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--strict", action=argparse.BooleanOptionalAction, help="let a warning fail the check")
    add(
        "--jobs",
        type=values.jobs,
        default=min(os.cpu_count() or 1, _MOST_DEFAULT_JOBS),
        metavar="N",
        help=f"files at a time (default: one for each processor, at most {_MOST_DEFAULT_JOBS})",
    )
    add("--timeout", type=values.limit, metavar="SECONDS", help="for each file (default: no limit)")
    add(
        "--shard",
        type=values.shard,
        metavar="K/N",
        help="take only the Kth of N parts of the files",
    )


def _add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=values.path, metavar="FILE", help=f"a {KINDS}, or an export")


def _add_simulate(parser: argparse.ArgumentParser) -> None:
    _add_file(parser)
    parser.add_argument(
        "--seconds", type=values.seconds, default=5.0, metavar="S", help="how long (default: 5)"
    )


def _add_diff(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=values.path,
        metavar="OLD NEW",
        help=f"each a {KINDS}, or an export",
    )
    add("--git", nargs=argparse.REMAINDER, help="as git's diff driver; it must come last")


def _add_common(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    switch = argparse.BooleanOptionalAction
    add("--scene", metavar="NAME", help="the .blend's scene (default: the active one)")
    add("--auto", action=switch, help="choose every shape, and make untagged meshes solid")
    add("--keep-addon-properties", action=switch, help="keep other add-ons' custom properties")
    add("--stretch-fast", action=switch, help="stretch fast bodies' shapes along their travel")
    add(
        "--playback",
        type=str.lower,
        choices=values.PLAYBACKS,
        help="simulate moving bodies now, into animated nodes or one skin (default: physics)",
    )
    add(
        "--legacy",
        type=str.lower,
        choices=("yes", "no"),
        help="read the game engine's settings (default: if it has them, and no rigid bodies)",
    )
    add("--up", type=str.lower, choices=("y", "z"), help="of .obj (default: y), .ply and .stl (z)")
    add("--unit", type=str.lower, choices=UNITS, help="of .obj, .ply and .stl (default: m)")
    add("--json", action="store_true", help="print the result as JSON")
    add("--verbose", action="store_true", help="show Blender's own output, and cut no list short")
