"""Drops exports into a new Godot project, has the editor import them, and runs each as a game.

RIGIDKIT_GODOT is the program; .ci/godot.sh installs one. Both back ends share an import.
"""

import atexit
import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import Reading, State

PROJECT = """config_version=5
[application]
config/name="Conformance"
[physics]
3d/physics_engine="{engine}"
"""
# All but one, which says nothing of the file: that a busy machine starves Jolt's worker threads.
COMPLAINT = re.compile(
    r"^(?:SCRIPT |USER )?(?:ERROR|WARNING): (?!Jolt Physics job system exceeded).*", re.MULTILINE
)
MARK = "@@ next file"


def why_not():
    if not shutil.which(os.environ.get("RIGIDKIT_GODOT", "")):
        return "RIGIDKIT_GODOT does not name a Godot 4 program"
    return None


def read(files, seconds, engine):
    return [_reading(*each, seconds) for each in run(files, seconds, engine)]


def run(files, seconds, engine):
    """For each file, all that godot_probe.gd saw, in Godot's own axes, and the complaints."""
    files = tuple(map(Path, files))
    project, import_log = _imported(files, tuple(file.stat().st_mtime_ns for file in files))
    (project / "project.godot").write_text(PROJECT.format(engine=engine), encoding="utf-8")
    scenes = [f"res://{_folder(index)}/{file.name}" for index, file in enumerate(files)]
    job = {"scenes": scenes, "ticks": round(seconds * 60), "mark": MARK}
    (project / "job.json").write_text(json.dumps(job), encoding="utf-8")
    (project / "seen.jsonl").write_bytes(b"")
    logs = _godot(project, "--fixed-fps", "60", "--script", "godot_probe.gd").split(MARK)
    seen = [json.loads(line, strict=False) for line in _lines(project / "seen.jsonl")]
    results = []
    for index in range(len(files)):
        own = [line for line in import_log if _folder(index) in line or "res://levels" not in line]
        own += COMPLAINT.findall(logs[0] + "".join(logs[index + 1 : index + 2]))
        if index >= len(seen):
            own.append(f"Godot stopped early: {logs[-1][-500:]}")
        results.append((seen[index] if index < len(seen) else None, own))
    return results


@functools.cache
def _imported(files, versions):
    project = Path(tempfile.mkdtemp(prefix="godot-"))
    atexit.register(shutil.rmtree, project, ignore_errors=True)
    for index, file in enumerate(files):
        (project / _folder(index)).mkdir(parents=True)
        for part in (file, file.with_name(f"{file.stem}.godot.glb")):
            shutil.copy(part, project / _folder(index))
    shutil.copy(Path(__file__).with_name("godot_probe.gd"), project)
    (project / "project.godot").write_text(PROJECT.format(engine="DEFAULT"), encoding="utf-8")
    return project, COMPLAINT.findall(_godot(project, "--import"))


def _folder(index):
    return f"levels/{index:04}"


def _lines(path):
    return [line.decode() for line in path.read_bytes().split(b"\n") if line]


def _godot(project, *arguments):
    """Its log. Its settings and caches stay in the project."""
    home = {f"XDG_{kind}_HOME": str(project / ".home") for kind in ("CONFIG", "DATA", "CACHE")}
    done = subprocess.run(
        [os.environ["RIGIDKIT_GODOT"], "--headless", "--path", project, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | home | {"GODOT_SILENCE_ROOT_WARNING": "1"},
        timeout=300,
    )
    log = done.stdout.decode(errors="replace")
    return log + (f"\nERROR: Godot ended with status {done.returncode}" if done.returncode else "")


def _reading(seen, complaints, seconds):
    if not seen:
        return Reading(complaints=complaints or ["The scene did not load."])
    entries = seen["entries"]
    return Reading(
        bodies={name: _state(own["end"]) for name, own in entries.items() if "end" in own},
        simulated=seconds > 0,
        overlaps=set(map(tuple, seen["overlaps"])),
        drawn=_bounds(entries, "drawn"),
        colliders=_bounds(entries, "colliders"),
        properties={name: own["properties"] for name, own in entries.items()},
        complaints=complaints,
    )


def ours(vector):
    x, y, z, *w = vector
    return x, -z, y, *w


def _state(end):
    return State(**{key: ours(value) for key, value in end.items()})


def _bounds(entries, key):
    corners = {name: [ours(each) for each in own[key]] for name, own in entries.items() if own[key]}
    return {name: (tuple(map(min, *two)), tuple(map(max, *two))) for name, two in corners.items()}


def cloth(files, frames, rate):
    """For each file, what godot_cloth.gd saw at each frame; and Godot's complaints."""
    files = tuple(map(Path, files))
    project, import_log = _imported(files, tuple(file.stat().st_mtime_ns for file in files))
    shutil.copy(Path(__file__).with_name("godot_cloth.gd"), project)
    scenes = [f"res://{_folder(index)}/{file.name}" for index, file in enumerate(files)]
    (job := project / "cloth.json").write_text(json.dumps({"scenes": scenes, "frames": frames}))
    log = _godot(project, "--fixed-fps", str(rate), "--script", "godot_cloth.gd")
    return json.loads(job.read_text("utf-8")), import_log + COMPLAINT.findall(log)


def drive(files, jobs, engine):
    """What godot_driving.gd saw in each job, whose "scene" is one of `files`; and complaints."""
    project, import_log = _imported(files, tuple(file.stat().st_mtime_ns for file in files))
    (project / "project.godot").write_text(PROJECT.format(engine=engine), encoding="utf-8")
    shutil.copy(Path(__file__).with_name("godot_driving.gd"), project)
    scenes = {file: f"res://{_folder(index)}/{file.name}" for index, file in enumerate(files)}
    listed = project / "driving.json"
    listed.write_text(json.dumps([job | {"scene": scenes[job["scene"]]} for job in jobs]), "utf-8")
    log = _godot(project, "--fixed-fps", "60", "--script", "godot_driving.gd")
    return json.loads(listed.read_text("utf-8")), import_log + COMPLAINT.findall(log)


def spawn(file, engine):
    """What godot_spawning.gd saw before it switched templates on, and after; and complaints."""
    settings = {"project.godot": PROJECT.format(engine=engine)}
    answer, complaints, _ = _ask("spawning", file, settings)
    return answer, complaints


def play(file, script):
    """What `answer()` gives in a script on the level's parent; complaints; and Godot's log."""
    return _ask("game", file, {"game.gd": script})


def _ask(name, file, texts):
    """Runs godot_NAME.gd on one scene, in a project with `texts`. It answers in NAME.json."""
    project, import_log = _imported((file,), (file.stat().st_mtime_ns,))
    for path, text in texts.items():
        (project / path).write_text(text, "utf-8")
    script = shutil.copy(Path(__file__).with_name(f"godot_{name}.gd"), project)
    (job := project / f"{name}.json").write_text(json.dumps(f"res://{_folder(0)}/{file.name}"))
    log = _godot(project, "--fixed-fps", "60", "--script", Path(script).name)
    return json.loads(job.read_text("utf-8")), import_log + COMPLAINT.findall(log), log
