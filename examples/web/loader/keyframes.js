// Bodies that follow keyframes.
import RAPIER from "@dimforge/rapier3d-compat";
import { quaternion, vector } from "./maths.js";

const { Dynamic, KinematicPositionBased } = RAPIER.RigidBodyType;
const ROUNDING = 1e-3; // ticks by which a time in the file may fall short of the tick that it means

/**
 * @param {RAPIER.RigidBody} body
 * @param {object} keys The body's keyframes.
 * @param {number} rate Ticks a second.
 * @returns {(tick: number) => void} To call before each tick.
 */
export function animate(body, keys, rate) {
  const handovers = keys.handovers.map((time) => Math.floor(time * rate + ROUNDING));
  const [first, last] = [keys.times[0], keys.times.at(-1)];
  const period = keys.loop && last > first ? last - first : 0;

  return (tick) => {
    for (const due of handovers) {
      if (due === tick) body.setBodyType(body.isDynamic() ? KinematicPositionBased : Dynamic, true);
    }
    if (!body.isKinematic()) return;
    const laps = period && Math.max(0, Math.floor(((tick + ROUNDING) / rate - first) / period));
    const [from, to] = [tick, tick + 1].map((now) => poseAt(keys, now / rate - laps * period));
    // A jump, such as that back to a loop's start, must not count as speed.
    body.setTranslation(from.position, false);
    body.setRotation(from.rotation, false);
    body.setNextKinematicTranslation(to.position);
    body.setNextKinematicRotation(to.rotation);
  };
}

function poseAt({ times, positions, rotations }, time) {
  let [before, after] = [0, times.length - 1];
  while (after - before > 1) {
    const middle = (before + after) >> 1;
    if (times[middle] <= time) before = middle;
    else after = middle;
  }
  const span = times[after] - times[before];
  const share = span && Math.min(Math.max((time - times[before]) / span, 0), 1);
  const position = (key) => vector(positions.subarray(3 * key));
  const rotation = (key) => quaternion(rotations.subarray(4 * key));
  return {
    position: position(before).lerp(position(after), share),
    rotation: rotation(before).slerp(rotation(after), share),
  };
}
