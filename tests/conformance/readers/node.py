"""Running a script under Node."""

import json
import subprocess


def run_node(script, request):
    """The script reads JSON from its standard input, and prints JSON."""
    done = subprocess.run(
        # With a compiler on another thread, Node can hang as it exits: nodejs/node#54918.
        ["node", "--single-threaded", script],
        input=json.dumps(request, default=str),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)
