"""Characters that wander through a level, and an outside judge of where they went: libigl."""

import igl
import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from character_scenes import FIGURES, HALF_HEIGHTS, RADIUS
from rigidkit.engine import Body, Character
from rigidkit.engine.collision.forms import form_of

RULES = ("deflect", "stop", "bounce")
RIM_BALL = 0.02  # m: a cylinder's rims are judged by balls of this radius that lie just inside


def surface_of(bodies):
    """One mesh of the bodies' colliders. Round ones are faceted, which only shrinks them."""
    parts = []
    for body in bodies:
        for collider in body.colliders:
            part = _faceted(collider.shape)
            for pose in (collider, body):
                part.vertices = Rotation.from_quat(pose.rotation).apply(part.vertices.copy())
                part.vertices += pose.position
            parts.append(part)
    return trimesh.util.concatenate(parts)


def _faceted(shape):
    if hasattr(shape, "triangles"):
        return trimesh.Trimesh(shape.points, shape.triangles, process=False)
    if hasattr(shape, "size"):
        return trimesh.creation.box(shape.size)
    form, ball = form_of(shape), trimesh.creation.icosphere(2).vertices
    points = [
        (x, y, z) + ball * (grown + form.rounding) + trimesh.unitize(ball * (1, 1, 0)) * disc
        for x, y, z, disc, grown in form.vertices.T
    ]
    return trimesh.convex.convex_hull(np.vstack(points) + form.center)


def balls_in(figure):
    """(B, 4): the centres and radii of balls that all but fill the figure, its centre's first."""
    reach = HALF_HEIGHTS[figure] - RADIUS
    balls = [(0, 0, z, RADIUS) for z in dict.fromkeys([0, *np.linspace(-reach, reach, 9)])]
    if figure == "cylinder":
        ring = (RADIUS - RIM_BALL) * np.exp(1j * np.linspace(0, 2 * np.pi, 24, endpoint=False))
        ends = np.array([-1, 1]) * (HALF_HEIGHTS[figure] - RIM_BALL)
        balls += [(each.real, each.imag, z, RIM_BALL) for each in ring for z in ends]
    return np.array(balls)


def distances(surface, points):
    flat = np.ascontiguousarray(points.reshape(-1, 3))
    squared = igl.point_mesh_squared_distance(flat, surface.vertices, surface.faces)[0]
    return np.sqrt(squared).reshape(points.shape[:-1])


def wander(world, feet, seconds, leash, seed):
    """A character at each of `feet`, blind to the others. Returns figures and places, (T, n, 3).

    One that strays farther than `leash` along X or Y turns back.
    """
    random, figures = np.random.default_rng(seed), [*FIGURES] * len(feet)
    walkers = []
    for number, (place, figure) in enumerate(zip(feet, figures, strict=False)):
        at = np.add(place, (0, 0, HALF_HEIGHTS[figure]))
        body = world.add(
            Body(FIGURES[figure], position=at, motion="kinematic", mass=80, group=2, mask=1)
        )
        walkers.append(world.add(Character(body, rule=RULES[number // 3 % 3])))
    places, rate = [], world.settings.tick_rate
    for tick in range(round(seconds * rate)):
        for walker in walkers:
            x, y, _ = walker.body.position
            if max(abs(x), abs(y)) > leash:
                walker.target = np.multiply((x, y, 0), -5 / np.hypot(x, y))
            elif not tick or random.random() < 1.2 / rate:
                way = random.uniform(2, 9) * np.exp(2j * np.pi * random.random())
                walker.target = (way.real, way.imag, 0)
            if random.random() < 0.4 / rate:
                walker.jump()
        world.step(1 / rate)
        places.append([walker.body.position for walker in walkers])
    return figures[: len(feet)], np.array(places)


def judge(surface, figures, places):
    """The deepest that anyone was in the surface (m), and how many moves went through it."""
    gaps = [
        distances(surface, places[:, [kind == figure for kind in figures], None] + balls[:, :3])
        - balls[:, 3]
        for figure in dict.fromkeys(figures)
        for balls in [balls_in(figure)]
    ]
    # A move cannot cross the surface if it is shorter than its ends' distances from it together.
    between = np.linspace(places[:-1], places[1:], 5)
    room, length = distances(surface, between), np.linalg.norm(np.diff(between, axis=0), axis=-1)
    crossings = (length >= room[:-1] + room[1:]).any(axis=0).sum()
    return -min(gap.min() for gap in gaps), crossings
