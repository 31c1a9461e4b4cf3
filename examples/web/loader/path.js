// Rapier has no path joint. This is a slider, laid anew along the track before each tick.
import { CubicBezierCurve3, MathUtils } from "three";
import { FREE, LOCKED, Link } from "./link.js";
import { facing, quaternion, toLocal, toWorld, vector } from "./maths.js";

const CUTS = 32; // straight pieces for each span of a smooth track

/** The corners of a path joint's track, in the world. A closed one ends where it starts. */
export function trackOf({ points, closed, smooth }) {
  const corners = (closed ? [...points, points[0]] : points).map(vector);
  return smooth && corners.length > 2 ? curveThrough(corners, closed) : corners;
}

/** The tangent at each corner is that of the circle through it and its two neighbours. */
function curveThrough(corners, closed) {
  const chords = corners.slice(1).map((end, at) => end.clone().sub(corners[at]));
  const pulls = chords.map((chord) => chord.clone().divideScalar(chord.lengthSq()));
  const tangents = corners.map((_, at) =>
    pulls
      .at(at - 1)
      .clone()
      .add(pulls[at % pulls.length])
      .normalize(),
  );
  if (!closed) {
    const mirror = (tangent, chord) => tangent.clone().reflect(chord.clone().normalize()).negate();
    tangents[0] = mirror(tangents[1], chords[0]);
    tangents[chords.length] = mirror(tangents.at(-2), chords.at(-1));
  }
  const spans = chords.map((chord, at) => {
    const bend = tangents[at].distanceToSquared(tangents[at + 1]);
    const reach = (chord.length() * (1 + bend / 16)) / 3; // the handles that fit an arc best
    const handle = (end, sign) => corners[end].clone().addScaledVector(tangents[end], sign * reach);
    return new CubicBezierCurve3(corners[at], handle(at, 1), handle(at + 1, -1), corners[at + 1]);
  });
  return [corners[0], ...spans.flatMap((span) => span.getPoints(CUTS).slice(1))];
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
    const index = Math.max(
      0,
      pieces.findLastIndex(({ from }) => from <= within),
    );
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
  let before = slider.measure(0);
  const lead = () => {
    const now = slider.measure(0);
    lock.moveBase(rail(2 * now - before)); // the heading where the body will be after the tick
    before = now;
  };
  if (turning === "follow") lock.updates.push(lead);
  return [slider, lock];
}

/** Each has a pose whose X runs along it, and reaches `from` one distance on the track `to` another. */
export function piecesOf(corners, up) {
  let [to, rotation] = [0, null];
  return corners.slice(1).map((end, index) => {
    const [position, from] = [corners[index], to];
    to += position.distanceTo(end);
    // Past the vertical, a loop carries its rider on upside down.
    const upright = facing(end.clone().sub(position), up);
    const overhead = upright.clone().multiply(quaternion([1, 0, 0, 0]));
    rotation = rotation?.angleTo(overhead) < Math.PI / 4 ? overhead : upright;
    return { position, rotation, from, to };
  });
}

/** The distance along the track of its nearest place to `point`. */
export function nearest(pieces, point) {
  const places = pieces.map(({ position, rotation, from, to }) => {
    const { x, y, z } = point.clone().sub(position).applyQuaternion(rotation.clone().invert());
    const along = MathUtils.clamp(x, 0, to - from);
    return { distance: from + along, gap: Math.hypot(x - along, y, z) };
  });
  return places.reduce((best, place) => (place.gap < best.gap ? place : best)).distance;
}
