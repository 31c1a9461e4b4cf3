"""docs/findings.md lists every finding in the source, with its severity, and no other."""

import ast
import re
from collections import defaultdict
from pathlib import Path

from rigidkit.exporter.findings import unreadable

ROOT = Path(__file__).resolve().parents[2]


def calls():
    for path in (path for layer in ("addon", "cli", "exporter") for path in sources(layer)):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                yield f"{path.relative_to(ROOT)}:{node.lineno}", node


def sources(layer):
    """All but where the two types are defined, and where docs/targets.md's are made."""
    made = {ROOT / "exporter" / "findings.py", ROOT / "exporter" / "targets" / "telling.py"}
    made.add(ROOT / "cli" / "rebuilds" / "ledger.py")  # it reads back those of an earlier run
    return set((ROOT / layer).rglob("*.py")) - made


def literals(place, node):
    if isinstance(node, ast.IfExp):
        return literals(place, node.body) | literals(place, node.orelse)
    assert isinstance(node, ast.Constant), f"{place}: write the code and severity as literals"
    return {node.value}


def test_the_page_and_the_source_agree():
    in_source = defaultdict(set)
    in_source[unreadable("", OSError()).finding.code].add("error")  # made beside the two types
    for place, call in calls():
        if call.func.id in ("Finding", "RigidKitError"):
            severities = literals(place, call.args[1]) if call.func.id == "Finding" else {"error"}
            for code in literals(place, call.args[0]):
                in_source[code] |= severities

    page = (ROOT / "docs" / "findings.md").read_text("utf-8")
    rows = re.findall(r"^\| `([a-z0-9-]+)` \| ([a-z, ]+) \| .+ \|$", page, re.MULTILINE)
    on_page = {code: set(severities.split(", ")) for code, severities in rows}
    assert on_page == dict(in_source)
    assert len(rows) == len(on_page) > 0
