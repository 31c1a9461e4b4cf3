// Each type of joint as six freedoms, and those as Rapier's joints.
import RAPIER from "@dimforge/rapier3d-compat";
import { Quaternion } from "three";
import { FREE, LOCKED, Link, isLocked } from "./link.js";
import { facing, poseOf, quaternion, vector } from "./maths.js";
import { addPath } from "./path.js";

const HELD = [LOCKED, LOCKED, LOCKED];
const LOOSE = [FREE, FREE, FREE];
const ROD = { stiffness: 1e12 }; // N/m. Rapier has no least distance, but its springs are stable.

const only = (freedom = FREE) => [freedom, LOCKED, LOCKED];
const brake = (friction) => (friction ? { motor: { speed: 0, max_force: friction } } : FREE);
const slider = (joint) => [...only(joint), ...HELD];

// Along X, Y and Z, then about them. X is the joint's own axis, or a wheel's axle.
const FREEDOMS = {
  fixed: () => [...HELD, ...HELD],
  ball: ({ friction }) => [...HELD, ...LOOSE.map(() => brake(friction))],
  hinge: (joint) => [...HELD, ...only(joint)],
  prismatic: slider,
  suspension: slider,
  cylindrical: ({ slide, turn }) => [...only(slide), ...only(turn)],
  cone_twist: ({ swing, twist, friction }) => {
    const limits = [twist, ...swing.map((angle) => [-angle, angle])];
    return [...HELD, ...limits.map((limit) => ({ ...brake(friction), limit }))];
  },
  generic: ({ linear = LOOSE, angular = LOOSE }) => [...linear, ...angular],
  wheel: ({ travel = LOCKED, steer = LOCKED, spin = FREE }) => {
    return [LOCKED, LOCKED, travel, spin, LOCKED, steer];
  },
  distance: ({ limit, motor, spring }) => {
    if (limit && limit[0] === limit[1]) return [{ spring: { ...ROD, rest: limit[0] } }];
    return [limit || motor || spring ? { limit, motor, spring } : { spring: ROD }];
  },
};

/** A joint's freedoms, in the order of Rapier's axes. */
export const freedomsOf = (joint) => FREEDOMS[joint.type]?.(joint) ?? [];

/** Whether a joint is a wheel that steers, which takes a further body. */
export const steers = ({ type, steer = LOCKED }) => type === "wheel" && !isLocked(steer);

/**
 * @param {RAPIER.World} world
 * @param {object} joint One of a Scene's joints.
 * @param {RAPIER.RigidBody[]} ends Its base and its body.
 * @returns {Link[]} The first is the one that holds the body in place.
 */
export function addJoint(world, joint, ends) {
  const links = linksOf(world, joint, ends);
  links[0].joint.setContactsEnabled(joint.collide);
  return links;
}

function linksOf(world, joint, ends) {
  const frames = framesOf(joint);
  if (joint.type === "path") return addPath(world, joint, ends, frames[1]);
  if (!FREEDOMS[joint.type]) throw new Error(`The joint type ${joint.type} is unknown.`);
  if (steers(joint)) return addSteeredWheel(world, ends, frames, freedomsOf(joint));
  return [new Link(world, ends, frames, freedomsOf(joint), joint.type === "distance")];
}

/** The base's frame and the body's, in the world. */
export function framesOf(joint) {
  const position = vector(joint.position ?? poseOf(joint.body).position.toArray());
  const usual = joint.type === "distance" ? poseOf(joint.base).position : position;
  const turned = (rotation) => quaternion(rotation).multiply(axesOf(joint));
  return [
    {
      position: joint.base_position ? vector(joint.base_position) : usual,
      rotation: turned(joint.base_rotation ?? joint.rotation),
    },
    { position, rotation: turned(joint.rotation) },
  ];
}

/** From the axes of `FREEDOMS` to the joint's frame. */
function axesOf({ type, axis, axle }) {
  if (type === "generic" || type === "path") return new Quaternion();
  if (type === "wheel") return facing(vector(axle), vector(axis));
  const toAxis = new Quaternion().setFromUnitVectors(vector([0, 0, 1]), vector(axis).normalize());
  return toAxis.multiply(quaternion([-1, -1, -1, 1])); // X, Y and Z become Z, X and Y
}

/** One joint of Rapier's cannot spin about an axle that it also steers, so a hub goes between. */
function addSteeredWheel(world, [base, wheel], frames, [, , travel, spin, , steer]) {
  const [center, axes] = [vector([0, 0, 0]), new Quaternion()];
  // The hub bears no weight, so it can be light. It does pass on torque, which takes inertia.
  const inertia = Math.max(...Object.values(wheel.principalInertia()));
  const hub = world.createRigidBody(
    RAPIER.RigidBodyDesc.dynamic()
      .setTranslation(...frames[1].position)
      .setRotation(frames[1].rotation)
      .setAdditionalMassProperties(
        wheel.mass() / 100,
        center,
        center.clone().addScalar(inertia),
        axes,
      )
      .setGravityScale(0),
  );
  return [
    new Link(world, [base, wheel], frames, [LOCKED, LOCKED, travel, ...LOOSE]),
    new Link(world, [base, hub], frames, [...LOOSE, LOCKED, LOCKED, steer]),
    new Link(world, [hub, wheel], [frames[1], frames[1]], [...HELD, ...only(spin)]),
  ];
}
