// Rapier has no path joint. This is a slider, laid anew along the track before each tick.
import { CatmullRomCurve3, MathUtils } from "three";
import { FREE, LOCKED, Link } from "./link.js";
import { facing, toLocal, toWorld, vector } from "./maths.js";

const CUTS = 32; // straight pieces for each point of a smooth track

/** The corners of a path joint's track, in the world. A closed one ends where it starts. */
export function trackOf({ points, closed, smooth }) {
  const corners = points.map(vector);
  if (!smooth) return closed ? [...corners, corners[0]] : corners;
  return new CatmullRomCurve3(corners, closed, "chordal").getPoints(CUTS * points.length);
}

/** @returns {Link[]} As `addJoint` does. `frame` is the body's, in the world. */
export function addPath(world, joint, ends, frame) {
  const { closed, limit, motor, spring, turning = "free" } = joint;
  const pieces = piecesOf(trackOf(joint), vector([0, 0, 1]).applyQuaternion(frame.rotation));
  const length = pieces.at(-1).to;
  const glued = pieces.map((piece) => toLocal(ends[0], piece));

  /** The slider's frame on the base, such that its offset is the distance along the track. */
  const rail = (distance) => {
    const within = closed ? MathUtils.euclideanModulo(distance, length) : distance;
    const index = Math.max(0, pieces.findLastIndex(({ from }) => from <= within));
    const { position, rotation } = glued[index];
    const back = vector([within - distance - pieces[index].from, 0, 0]);
    return { position: back.applyQuaternion(rotation).add(position), rotation };
  };

  const start = toWorld(ends[0], rail(nearest(pieces, frame.position)));
  const [least, most] = limit ?? [-Infinity, Infinity];
  const stops = closed ? limit : [Math.max(least, 0), Math.min(most, length)];
  const slide = { limit: stops, motor, spring };
  const slider = new Link(world, ends, [start, frame], [slide, LOCKED, LOCKED]);
  slider.updates.push(() => slider.moveBase(rail(slider.measure(0))));
  if (turning === "free") return [slider];

  const level = { position: frame.position, rotation: start.rotation };
  const lock = new Link(world, ends, [level, level], [FREE, FREE, FREE, LOCKED, LOCKED, LOCKED]);
  if (turning === "follow") lock.updates.push(() => lock.moveBase(slider.frames[0]));
  return [slider, lock];
}

/** Each has a pose whose X runs along it, and reaches `from` one distance on the track `to` another. */
function piecesOf(corners, up) {
  let to = 0;
  return corners.slice(1).map((end, index) => {
    const [position, from] = [corners[index], to];
    to += position.distanceTo(end);
    return { position, rotation: facing(end.clone().sub(position), up), from, to };
  });
}

/** The distance along the track of its nearest place to `point`. */
function nearest(pieces, point) {
  const places = pieces.map(({ position, rotation, from, to }) => {
    const { x, y, z } = point.clone().sub(position).applyQuaternion(rotation.clone().invert());
    const along = MathUtils.clamp(x, 0, to - from);
    return { distance: from + along, gap: Math.hypot(x - along, y, z) };
  });
  return places.reduce((best, place) => (place.gap < best.gap ? place : best)).distance;
}
