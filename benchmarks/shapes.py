"""Fit compounds to other people's props beside CoACD and V-HACD, and print cost and error."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

if __name__ == "__main__":  # NumPy and CoACD count their threads as they are imported
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"

from colliders import entries, props
from colliders.scores import Scores
from colliders.tables import report
from rigidkit.exporter.settings import Metrics
from run import check_output, machine, private_output, write_whole

LARGE = "large"
PACKAGES = {"rigidkit": "RigidKit", "numpy": "NumPy", "coacd": "CoACD", "vhacdx": "vhacdx"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"props, and {LARGE!r} for 100,000 triangles")
    add("--max-parts", type=int, default=Metrics().max_parts, metavar="N", help="%(default)s")
    add("--no-peers", action="store_true", help="run RigidKit alone: the peers take minutes")
    add("--timeout", type=float, default=600, metavar="S", help="for a child process: %(default)s")
    add("-o", "--output", type=Path, metavar="FILE", help="also write JSON, after every mesh")
    add("--json", action="store_true", help="print JSON instead of tables")
    arguments = parser.parse_args()
    if arguments.max_parts < 1 or not 0 < arguments.timeout < 1e6:
        parser.error("--max-parts must be 1 or more, and --timeout between 0 and a million")
    check_output(parser, arguments.output)
    for path in props.TABLE, props.JUDGE:
        if not path.is_file():
            parser.error(f"{path} is absent: put the shared material beside the checkout")
    known = [LARGE, *(path.stem for path in props.recorded())]
    for name in arguments.names:
        if name not in known:
            parser.error(f"there is no mesh {name!r}. Choose from: {', '.join(known)}.")
    arguments.names = arguments.names or known
    try:
        props.judge()
        arguments.versions = versions(with_peers=not arguments.no_peers)
    except ImportError as error:
        parser.error(f"{error}. Install the dependency group 'bench'.")
    return arguments


def versions(with_peers: bool) -> list[str]:
    packages = list(PACKAGES) if with_peers else ["rigidkit", "numpy"]
    return [*(f"{PACKAGES[name]} {metadata.version(name)}" for name in packages), machine()]


def measure(arguments: argparse.Namespace, found: Scores) -> Iterator[str]:
    """Adds to `found`, and names each mesh when it is done."""
    metrics = Metrics(max_parts=arguments.max_parts)
    if LARGE in arguments.names:  # first, since a child's peak memory starts at its parent's
        found.large += [entries.large(name, metrics, arguments.timeout) for name in entries.LARGE]
        yield LARGE
    for path, recorded in props.recorded().items():
        if recorded.prop in arguments.names:
            mesh = props.judge().load_mesh(path)
            found.scores += [recorded, entries.ours(recorded.prop, mesh, recorded.error, metrics)]
            if recorded.prop in props.FOR_PEERS and not arguments.no_peers:
                found.scores += entries.peers(recorded.prop, mesh, arguments.timeout)
            yield recorded.prop


def main() -> None:
    arguments = parse_arguments()
    found = Scores(arguments.max_parts, arguments.versions)
    with private_output() as output:
        for name in measure(arguments, found):
            print(name, file=sys.stderr)
            if arguments.output:
                write_whole(arguments.output, found.to_json())
        print(found.to_json() if arguments.json else report(found), file=output)


if __name__ == "__main__":
    main()
