// What a scene holds and Rapier does not, or not exactly.
import { freedomsOf, steers } from "./joints.js";
import { isLocked } from "./link.js";

const materialsOf = (body) =>
  body.colliders.flatMap(({ material, region_materials: own }) => (own.length ? own : [material]));
const anyMaterial = (test) => (body) => materialsOf(body).some(test);
const combines = (key, ...modes) => anyMaterial((material) => modes.includes(material[key]));
const anglesOf = (joint) =>
  freedomsOf(joint)
    .slice(3)
    .filter((freedom) => !isLocked(freedom));

// Each rule is a test of one body or joint, and what to say of those that pass it.
const BODY_RULES = [
  [
    anyMaterial(({ friction, static_friction }) => (static_friction ?? friction) !== friction),
    "Rapier has no static friction, so sliding friction also holds at rest.",
  ],
  [
    anyMaterial((material) => material.rolling_friction > 0),
    "Rapier has no rolling friction, so round things roll further.",
  ],
  [
    (body) => body.colliders.some(({ shape }) => shape.type === "multi_sphere"),
    "A multi-sphere becomes a rounded hull with small facets.",
  ],
  [
    (body) => body.sleep_speed != null || body.sleep_spin != null,
    "Rapier decides by its own thresholds when a body sleeps.",
  ],
  [
    (body) => body.ray_mask !== 0xffffffff,
    "Rapier's rays have no mask of their own: test userData.ray_mask in their filter.",
  ],
  [(body) => body.fracture, "A breakable body stays whole: its pieces are in userData.fracture."],
];

const JOINT_RULES = [
  [
    (joint) => joint.break_force != null || joint.break_torque != null,
    "Rapier's joints do not break.",
  ],
  [
    (joint) => joint.type === "cone_twist",
    "A swing is limited about two axes apart, so it goes further between them than a cone allows.",
  ],
  [
    (joint) => {
      const angles = joint.type === "generic" ? anglesOf(joint) : [];
      const fitted = angles.some(({ limit, motor, spring }) => limit || motor || spring);
      return angles.length === 2 || (angles.length === 3 && fitted);
    },
    "Rapier does not measure Euler angles, so a turn about several axes at once differs.",
  ],
  [
    (joint) => anglesOf(joint).some(({ limit }) => limit && limit[1] - limit[0] >= 2 * Math.PI),
    "A limit that spans a whole turn or more is left out.",
  ],
  [
    ({ type, limit }) => type === "distance" && limit?.[0] > 0 && limit[0] < limit[1],
    "Rapier limits only the greatest distance, so the least is left out.",
  ],
  [steers, "A wheel that steers gets a hidden hub, which adds to its inertia."],
  [
    (joint) => joint.type === "path",
    "A path becomes a slider that is laid along it each tick, so a body loses speed in bends.",
  ],
];

const CONTROLLER_RULES = [
  [({ type }) => type === "governor", "Nothing drives a governed body: that is left to the game."],
  [
    ({ type }) => type === "character",
    "A character neither walks nor falls: give it one of Rapier's character controllers.",
  ],
  [
    ({ type }) => type === "vehicle",
    "A vehicle handles otherwise: its wheels all steer by one angle, and rays have Rapier's grip.",
  ],
];

const SURROUNDING_RULES = Object.entries({
  water: "Rapier has no buoyancy, so bodies fall through water.",
  air: "Rapier has no air resistance, and no wind.",
  force_field: "A force field pushes nothing.",
  explosion: "An explosion never goes off.",
}).map(([kind, message]) => [({ type }) => type === kind, message]);

const SOFT_RULES = [
  [() => true, "A soft body stays as it starts, and holds nothing up: export it as a clip."],
];

// RigidKit's own tuning, with the values at which there is nothing to say.
const WORLD_SETTINGS = {
  sleep_speed: 0.02,
  sleep_time: 0.5,
  penetration_correction: 0.5,
  simulation_distance: null,
};

/**
 * @param {import("./read.js").Scene} scene
 * @returns {{message: string, names: string[]}[]} With the bodies, joints or settings concerned.
 */
export function warningsOf({ world, bodies, joints, controllers, surroundings, soft_bodies }) {
  const apply = (rules, items) =>
    rules.map(([test, message]) => ({
      message,
      names: items.filter(test).map(({ name, body, type }) => name ?? body?.name ?? type),
    }));
  const clashes = ["friction", "restitution"]
    .filter((key) => bodies.some(combines(`${key}_combine`, "multiply")))
    .map((key) => [
      combines(`${key}_combine`, "average", "minimum"),
      `Against a surface that multiplies ${key}, Rapier multiplies, and takes no average or minimum.`,
    ]);
  const tuned = Object.keys(WORLD_SETTINGS).filter(
    (key) => key in world && world[key] !== WORLD_SETTINGS[key],
  );
  return [
    { message: "Rapier has no such setting of the world.", names: tuned },
    ...apply([...BODY_RULES, ...clashes], bodies),
    ...apply(JOINT_RULES, joints),
    ...apply(CONTROLLER_RULES, controllers),
    ...apply(SURROUNDING_RULES, surroundings),
    ...apply(SOFT_RULES, soft_bodies),
  ].filter(({ names }) => names.length);
}
