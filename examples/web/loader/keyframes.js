// Bodies and scenery that follow keyframes.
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

  return (tick) => {
    for (const due of handovers) {
      if (due === tick) body.setBodyType(body.isDynamic() ? KinematicPositionBased : Dynamic, true);
    }
    if (!body.isKinematic()) return;
    const past = lapsBefore(keys, (tick + ROUNDING) / rate);
    const [from, to] = [tick, tick + 1].map((now) => poseAt(keys, now / rate - past));
    // A jump, such as that back to a loop's start, must not count as speed.
    body.setTranslation(from.position, false);
    body.setRotation(from.rotation, false);
    body.setNextKinematicTranslation(to.position);
    body.setNextKinematicRotation(to.rotation);
  };
}

/** Where keyframes put their owner. @returns {import("./maths.js").Pose} */
export const keyedPose = (keys, seconds) => poseAt(keys, seconds - lapsBefore(keys, seconds));

/** The seconds that a loop's whole laps have taken. */
function lapsBefore({ times, loop }, seconds) {
  const period = loop ? times.at(-1) - times[0] : 0;
  return period && period * Math.max(0, Math.floor((seconds - times[0]) / period));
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
