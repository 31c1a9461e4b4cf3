// A file's bytes as a scene of plain objects. It needs neither three.js nor Rapier.
import { SceneError, open } from "./container.js";

export { SceneError };

// The defaults of docs/format.md. A key that is `undefined` here is required.
const ZERO = [0, 0, 0];
const POSE = { position: ZERO, rotation: [0, 0, 0, 1] };
const UNLOCKED = [false, false, false];
const ALL_BITS = 0xffffffff;
const WORLD = { gravity: [0, 0, -9.81], tick_rate: 60, sleep: true, length_scale: 1 };
const PLACEMENT = { name: undefined, ...POSE, enabled: true, properties: {} };
// prettier-ignore
const BODY = {
  ...PLACEMENT, colliders: undefined, motion: "dynamic",
  velocity: ZERO, angular_velocity: ZERO, linear_damping: 0, angular_damping: 0,
  mass: 1, center_of_mass: null, inertia: null, lock_position: UNLOCKED, lock_rotation: UNLOCKED,
  gravity_scale: 1,
  trigger: false, continuous: false, can_sleep: true, asleep: false,
  group: 1, mask: ALL_BITS, ray_mask: ALL_BITS, role: null, actor: false, reason: "",
};
const COLLIDER = { shape: undefined, ...POSE, material: null, region_materials: [] };
// prettier-ignore
const MATERIAL = {
  friction: 0.5, restitution: 0, static_friction: null, rolling_friction: 0,
  friction_combine: "multiply", restitution_combine: "multiply",
};
const VISUAL_MATERIAL = { name: "", color: [0.8, 0.8, 0.8, 1], metallic: 0, roughness: 0.5 };
const MESH = { positions: undefined, indices: undefined, parts: [] };
const KEYS = { times: undefined, positions: undefined, rotations: undefined };
// prettier-ignore
const CLIP = {
  visual: undefined, frame_rate: undefined, frames: undefined, loop: false,
  points: undefined, smoothing: undefined, targets: undefined, weights: undefined,
};
// prettier-ignore
const JOINT = {
  type: undefined, name: "", body: undefined, base: null, collide: false,
  position: null, rotation: POSE.rotation, axis: [0, 0, 1], axle: [1, 0, 0],
};
// prettier-ignore
const CONTROLLERS = {
  governor: {}, character: {}, // the game runs these, and has the page for their defaults
  vehicle: {
    tires: undefined, forward: [0, -1, 0], up: [0, 0, 1], torque: 2000, speed_limit: null,
    reverse_speed: 8, brake_torque: 6000, steer_angle: 0.6, steer_time: 0.25, cornering: null,
    grip: 1, rolling_resistance: 0.015, drag_coefficient: 0.35, frontal_area: 2.2,
    throttle: 0, brake: 0, steering: 0,
  },
  path_follower: {
    points: undefined, closed: false, smooth: false, speed: 1, acceleration: null, repeat: null,
    pause: 0, turning: "fixed", wheelbase: 0, wagons: [],
  },
};
const POWER = 100e3; // a vehicle's, which may also be null
// prettier-ignore
const TIRE = {
  radius: undefined, position: ZERO, steers: false, drives: true, brakes: true,
  travel: [-0.15, 0.1], spring: null, body: null, joint: null,
};
const ROUND = { radius: undefined, height: undefined };
// prettier-ignore
const SHAPES = {
  box: { size: undefined }, sphere: { radius: undefined },
  capsule: ROUND, cylinder: ROUND, cone: ROUND,
  multi_sphere: { centers: undefined, radii: undefined },
  hull: { mesh: undefined }, mesh: { mesh: undefined },
};
const FLOAT_LISTS = ["positions", "normals", "uvs", "colors", "times", "rotations", "weights"];
const SOFT_LISTS = ["triangles", "springs", "riders", "smoothing"];
const INTEGER_LISTS = ["indices", "regions", "points", "smoothing"];

/**
 * The keys are those of docs/format.md, with three conveniences: defaults are filled in, each index
 * or body's name is replaced by what it stands for, and flat lists are typed arrays.
 * @typedef {object} Scene
 * @property {object} world
 * @property {object[]} bodies
 * @property {object[]} joints
 * @property {object[]} controllers
 * @property {object[]} surroundings
 * @property {object[]} soft_bodies
 * @property {object[]} scenery
 * @property {object[]} markers
 */

/**
 * Reads an .rkb or an .rk.json. The arrays of an .rkb are views of `data`, not copies.
 * @param {ArrayBuffer | Uint8Array} data
 * @returns {Scene}
 * @throws {SceneError}
 */
export function readScene(data) {
  const { document, arrays } = open(data instanceof Uint8Array ? data : new Uint8Array(data));

  /** The list `key`, with each item completed, and then given the keys that `link` returns. */
  const list = (key, defaults, link = () => ({})) =>
    (document[key] ?? []).map((given, index) =>
      within(`${key}[${index}]`, () => {
        const hasCurves = key === "joints" || key === "controllers"; // whose points are vectors
        const flat = hasCurves ? {} : typedLists(given, arrays, key === "soft_bodies");
        const item = { ...complete(given, defaults), ...flat };
        return { ...item, ...link(item) };
      }),
    );

  const materials = list("materials", MATERIAL);
  const looks = list("visual_materials", VISUAL_MATERIAL);
  const keyframes = list("keyframes", { ...KEYS, loop: false, handovers: [] });
  const meshes = list("meshes", MESH, ({ positions, indices, parts }) => {
    if (indices.some((index) => 3 * index >= positions.length)) fail("a vertex is missing");
    return { parts: parts.map((part) => ({ ...part, material: pick(looks, part, "material") })) };
  });
  const shapes = list("shapes", {}, (shape) => {
    complete(shape, SHAPES[shape.type] ?? fail(`the type ${shape.type} is unknown`));
    return { mesh: pick(meshes, shape, "mesh") };
  });
  const clips = list("clips", CLIP, (clip) => ({ visual: pick(meshes, clip, "visual") }));
  const linkEntry = (entry) => ({
    visual: pick(meshes, entry, "visual"),
    clip: pick(clips, entry, "clip"),
    keyframes: pick(keyframes, entry, "keyframes"),
  });
  const linkCollider = (collider) => ({
    ...collider,
    shape: pick(shapes, collider, "shape"),
    material: pick(materials, collider, "material") ?? MATERIAL,
    region_materials: collider.region_materials.map((region) =>
      pick(materials, { region }, "region"),
    ),
  });
  const bodies = list("bodies", BODY, (body) => ({
    ...linkEntry(body),
    colliders: body.colliders.map((collider) => linkCollider(complete(collider, COLLIDER))),
  }));
  const named = new Map(bodies.map((body) => [body.name, body]));
  const end = (name) => (name === null ? null : (named.get(name) ?? fail(`no body is "${name}"`)));
  const linkPlacement = (entry) => ({ ...linkEntry(entry), carrier: end(entry.carrier ?? null) });
  const joints = list("joints", JOINT, ({ body, base }) => ({ body: end(body), base: end(base) }));
  const wheel = (name) => joints.find((it) => it.name === name) ?? fail(`no joint is "${name}"`);
  const linkTire = (tire) => ({
    ...tire,
    body: end(tire.body),
    joint: tire.joint && wheel(tire.joint),
  });
  const controllers = list("controllers", { type: undefined, body: undefined }, (given) => {
    const defaults = CONTROLLERS[given.type] ?? fail(`the type ${given.type} is unknown`);
    const own = complete(given, defaults);
    if (own.wagons) own.wagons = own.wagons.map(end);
    if (own.tires) own.tires = own.tires.map((tire) => linkTire(complete(tire, TIRE)));
    return { ...(own.tires && { power: POWER }), ...own, body: end(own.body) };
  });

  const surroundings = list("surroundings", { type: undefined }, ({ body }) => ({
    body: end(body ?? null),
  }));
  const softBodies = list("soft_bodies", { type: undefined, ...PLACEMENT }, linkEntry);

  return {
    world: within("world", () => complete(document.world ?? {}, WORLD)),
    bodies,
    joints,
    controllers,
    surroundings,
    soft_bodies: softBodies,
    scenery: list("scenery", PLACEMENT, linkPlacement),
    markers: list("markers", PLACEMENT, linkPlacement),
  };
}

/**
 * An entry's `properties` as plain values, such as `{ health: 3, path: [0, 1.5] }`.
 * @param {object} properties
 * @param {number} [seconds] The time that timers have counted.
 */
export function plainProperties(properties, seconds = 0) {
  const plain = ({ type, of, value }) => {
    if (type === "group") return plainProperties(value, seconds);
    if (type === "array") return value.map((item) => plain(of ? { type: of, value: item } : item));
    return type === "timer" ? value + seconds : value;
  };
  return Object.fromEntries(Object.entries(properties).map(([key, item]) => [key, plain(item)]));
}

function complete(given, defaults) {
  const item = { ...defaults, ...given };
  for (const [key, usual] of Object.entries(defaults)) {
    if (item[key] === undefined) fail(`${key} is missing`);
    if (usual != null && !alike(item[key], usual)) fail(`${key} is ${JSON.stringify(item[key])}`);
  }
  return item;
}

/** Whether `value` has the type of `usual`, and if that is a vector, its length. */
function alike(value, usual) {
  if (!Array.isArray(usual) || !usual.length)
    return value !== null && typeof value === typeof usual;
  return value?.length === usual.length && usual.every((part, at) => alike(value[at], part));
}

function typedLists(item, arrays, isSoft) {
  const typed = (Type, list) =>
    Array.isArray(list)
      ? Type.from(list)
      : new Type(arrays.buffer, arrays.byteOffset + list.offset, list.count);
  const all = (Type, keys) =>
    keys.filter((key) => item[key]).map((key) => [key, typed(Type, item[key])]);
  return Object.fromEntries([
    ...all(Float32Array, FLOAT_LISTS),
    ...all(Uint32Array, isSoft ? SOFT_LISTS : INTEGER_LISTS),
    ...all(Float32Array, isSoft ? ["points"] : []),
    ...all(Int16Array, ["targets"]),
  ]);
}

/** What the index `item[key]` stands for, or null if there is no index. */
function pick(list, item, key) {
  return item[key] == null ? null : (list[item[key]] ?? fail(`${key} ${item[key]} does not exist`));
}

function fail(problem) {
  throw new Error(problem);
}

function within(place, work) {
  try {
    return work();
  } catch (cause) {
    throw new SceneError(`In ${place}, ${cause.message}. Mend it, or export it again.`, { cause });
  }
}
