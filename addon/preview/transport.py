"""Play, pause, step, speed and reset: what the keys and the buttons do."""

from __future__ import annotations

from . import keeper

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0)  # that the keys go through
JUMP = 1.0  # s

ACTIONS = {
    "RESET": ("Reset", "Go back to the start, with any edits made since (R)"),
    "JUMP_BACK": ("Jump Back", "Go back one second (Shift Left Arrow)"),
    "STEP_BACK": ("Step Back", "Go back one tick (Left Arrow)"),
    "PLAY": ("Play/Pause", "Play or pause (Spacebar)"),
    "STEP": ("Step", "Go on by one tick (Right Arrow)"),
    "JUMP": ("Jump", "Go on by one second (Shift Right Arrow)"),
    "SLOWER": ("Slower", "Play more slowly (Down Arrow)"),
    "FASTER": ("Faster", "Play faster (Up Arrow)"),
}


def act(action: str) -> None:
    """Do one of ACTIONS. Raises RigidKitError if a reset finds the scene broken."""
    session = keeper.current()
    player = session.player if session else None
    if player is None:
        return
    jump = max(1, round(JUMP * player.tick_rate))
    steps = {"JUMP_BACK": -jump, "STEP_BACK": -1, "STEP": 1, "JUMP": jump}
    if action in steps:
        player.step(steps[action])
    elif action == "PLAY":
        player.play(not player.playing)
    elif action == "RESET":
        keeper.reset()
    elif action == "SLOWER":
        player.set_speed(max((s for s in SPEEDS if s < player.speed), default=SPEEDS[0]))
    elif action == "FASTER":
        player.set_speed(min((s for s in SPEEDS if s > player.speed), default=SPEEDS[-1]))
