// Path bodies: kinematic ones that keep a timetable along a curve.
import { MathUtils, Quaternion } from "three";
import { facing, poseNow, toLocal, toWorld, vector } from "./maths.js";
import { nearest, piecesOf, trackOf } from "./path.js";

const ARRIVED = 1e-3; // m from the end of its run, at which a body starts on the next instead
const UP = [0, 0, 1];

/**
 * @param {object} follower One of a Scene's controllers.
 * @param {RAPIER.RigidBody[]} riders Its body and its wagons, where they start.
 * @param {number} rate Ticks a second.
 * @returns {((tick: number) => void)[]} For each rider, to call before each tick.
 */
export function follow(follower, riders, rate) {
  const pieces = piecesOf(trackOf(follower), vector(UP));
  const length = pieces.at(-1).to;
  const starts = riders.map((body) => nearest(pieces, poseNow(body).position));
  const repeat = follower.repeat ?? (follower.closed ? "loop" : "back_and_forth");
  const wraps = follower.closed || repeat === "loop";
  const [low, high] = [-Math.min(...starts), length - Math.max(...starts)];
  const [lap, stops] = follower.speed < 0 ? [-length, [low, high]] : [length, [high, low]];
  const travelled = timetable(follower, repeat, ...(wraps ? [lap, 0] : stops));

  return riders.map((body, index) => {
    const glued = toLocal(carriage(follower, pieces, starts[index]), poseNow(body));
    return (tick) => {
      const along = [tick, tick + 1].map((now) => starts[index] + travelled(now / rate));
      const past = wraps ? length * Math.floor((along[0] + along[1]) / 2 / length) : 0;
      const [from, to] = along.map((at) => toWorld(carriage(follower, pieces, at - past), glued));
      // The jump from the end of an open loop to its start must not count as speed.
      body.setTranslation(from.position, false);
      body.setRotation(from.rotation, false);
      body.setNextKinematicTranslation(to.position);
      body.setNextKinematicRotation(to.rotation);
    };
  });
}

/** Metres from the start, by the second. It heads for `end`, and `other` lies behind it. */
function timetable(follower, repeat, end, other) {
  const { speed, acceleration, pause } = follower;
  if (!speed || Math.abs(end - other) < ARRIVED) return () => 0;
  if (repeat === "loop" && !pause) {
    const ramp = acceleration ? Math.abs(speed) / acceleration : 0;
    return (time) => speed * (time < ramp ? (time * time) / (2 * ramp) : time - ramp / 2);
  }
  if (repeat === "back_and_forth" && Math.abs(end) < ARRIVED) [end, other] = [other, end];
  const [first, back, forth] = [
    [0, end],
    [end, other],
    [other, end],
  ].map((way) => run(follower, ...way));
  return (time) => {
    if (repeat === "once" || time < first.duration) return first.at(time);
    const runs = Math.floor((time - first.duration) / forth.duration);
    const within = time - first.duration - runs * forth.duration;
    if (repeat === "loop") return (runs + 1) * end + forth.at(within);
    return (runs % 2 ? forth : back).at(within);
  };
}

/** It waits, gathers speed, cruises and brakes. */
function run({ speed, acceleration, pause }, from, to) {
  const span = Math.abs(to - from);
  const peak = Math.min(Math.abs(speed), acceleration ? Math.sqrt(span * acceleration) : Infinity);
  const ramp = acceleration ? peak / acceleration : 0;
  const moving = span && span / peak + ramp;
  const gained = (time) => peak * (time < ramp ? (time * time) / (2 * ramp) : time - ramp / 2);
  const at = (time) => {
    const since = MathUtils.clamp(time - pause, 0, moving);
    const covered = since < moving / 2 ? gained(since) : span - gained(moving - since);
    return from + Math.sign(to - from) * covered;
  };
  return { duration: pause + moving, at };
}

/** The frame that a rider is fixed to, with the two methods that `toWorld` asks of a body. */
function carriage({ closed, smooth, turning, wheelbase }, pieces, along) {
  const locate = (distance) => {
    const within = closed ? MathUtils.euclideanModulo(distance, pieces.at(-1).to) : distance;
    const piece = pieces.findLast(({ from }) => from <= within) ?? pieces[0];
    const offset = vector([within - piece.from, 0, 0]).applyQuaternion(piece.rotation);
    return { ...piece, position: offset.add(piece.position) };
  };
  const middle = locate(along);
  let [position, rotation] = [middle.position, new Quaternion()];
  if (turning !== "fixed") {
    // With no wheelbase, a short chord rounds off the pieces of a smooth curve.
    const chord = wheelbase || (middle.to - middle.from) * (smooth ? 1 : 1e-3);
    const [rear, front] = [-1, 1].map((side) => locate(along + (side * chord) / 2).position);
    if (wheelbase) position = rear.clone().lerp(front, 0.5);
    rotation = facing(front.sub(rear), vector(UP).applyQuaternion(middle.rotation));
  }
  if (turning === "level") {
    rotation = facing(vector([0, 1, 0]).applyQuaternion(rotation).cross(vector(UP)), vector(UP));
  }
  return { translation: () => position, rotation: () => rotation };
}
