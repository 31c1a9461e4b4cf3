"""Running the commands: in this process where that will do, and else in one of their own."""

import contextlib
import io
import os
import subprocess
import sys

from rigidkit import cli

COMMAND = [sys.executable, "-P", "-m", "rigidkit"]


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = cli.run([str(argument) for argument in arguments])
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


def start(*arguments, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    environment = os.environ | {"PYTHONUTF8": "1"} | (env or {})
    line = [*COMMAND, *map(str, arguments)]
    return subprocess.Popen(line, env=environment, encoding="utf-8", **options)


def finish(process):
    try:
        out, err = process.communicate(timeout=240)
    finally:
        process.kill()
    assert "Traceback" not in err and "Exception ignored" not in err, err
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def files_in(folder):
    """But for the records of what was exported."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(path.as_posix() for path in files if ".rigidkit" not in path.parts)
