// Simulates the levels that gltf_havok.py has flattened, Y up, and prints how they end.
import { readFileSync } from "node:fs";
import HavokPhysics from "@babylonjs/havok";

const wasm = new URL("../node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm", import.meta.url);
const hk = await HavokPhysics({ wasmBinary: readFileSync(wasm) });

const ORIGIN = [0, 0, 0];
const IDENTITY = [0, 0, 0, 1];
const Axis = hk.ConstraintAxis;
const AXES = {
  linear: [Axis.LINEAR_X, Axis.LINEAR_Y, Axis.LINEAR_Z],
  angular: [Axis.ANGULAR_X, Axis.ANGULAR_Y, Axis.ANGULAR_Z],
};
const COMBINE = {
  average: hk.MaterialCombine.ARITHMETIC_MEAN,
  minimum: hk.MaterialCombine.MINIMUM,
  maximum: hk.MaterialCombine.MAXIMUM,
  multiply: hk.MaterialCombine.MULTIPLY,
};

/** Calls Havok, and throws if it refuses. */
function call(name, ...parameters) {
  const [result, value] = [hk[`HP_${name}`](...parameters)].flat();
  if (result !== hk.Result.RESULT_OK) throw new Error(`Havok refused ${name}`);
  return value;
}

function upload(values) {
  const address = hk._malloc(values.byteLength);
  hk.HEAPU8.set(new Uint8Array(values.buffer), address);
  return address;
}

function makeShape({ type, size, radius, height, radiusTop, points, triangles }) {
  const ends = [-0.5, 0.5].map((side) => [0, side * height, 0]);
  if (type === "box") return call("Shape_CreateBox", ORIGIN, IDENTITY, size);
  if (type === "sphere") return call("Shape_CreateSphere", ORIGIN, radius);
  if (type === "capsule") return call("Shape_CreateCapsule", ...ends, radiusTop);
  if (type === "cylinder") return call("Shape_CreateCylinder", ...ends, radiusTop);
  const cloud = [upload(new Float32Array(points)), points.length / 3];
  if (!triangles) return call("Shape_CreateConvexHull", ...cloud);
  return call("Shape_CreateMesh", ...cloud, upload(new Int32Array(triangles)), triangles.length / 3);
}

function makePart({ shape, trigger, material, filter }) {
  const made = makeShape(shape);
  call("Shape_SetFilterInfo", made, filter.map((bits) => bits >>> 0));
  call("Shape_SetTrigger", made, trigger);
  if (material) {
    const { staticFriction, dynamicFriction, restitution } = material;
    const modes = [material.frictionCombine, material.restitutionCombine].map((m) => COMBINE[m]);
    call("Shape_SetMaterial", made, [staticFriction, dynamicFriction, restitution, ...modes]);
  }
  return made;
}

function makeBody(world, { pose, motion, velocities, parts }) {
  const body = call("Body_Create");
  const type = !motion ? "STATIC" : motion.isKinematic ? "KINEMATIC" : "DYNAMIC";
  call("Body_SetMotionType", body, hk.MotionType[type]);
  call("Body_SetQTransform", body, pose);
  if (parts.length) {
    const container = call("Shape_CreateContainer");
    for (const part of parts) call("Shape_AddChild", container, makePart(part), [...part.pose, [1, 1, 1]]);
    call("Body_SetShape", body, container);
  }
  call("World_AddBody", world, body, false);
  if (motion) {
    const { centerOfMass = ORIGIN, mass = 1, inertiaDiagonal = [1, 1, 1] } = motion;
    const perKilogram = inertiaDiagonal.map((moment) => moment / mass);
    const orientation = motion.inertiaOrientation ?? IDENTITY;
    call("Body_SetMassProperties", body, [centerOfMass, mass, perKilogram, orientation]);
    call("Body_SetGravityFactor", body, motion.gravityFactor ?? 1);
    call("Body_SetLinearDamping", body, 0);
    call("Body_SetAngularDamping", body, 0);
    call("Body_SetLinearVelocity", body, velocities[0]);
    call("Body_SetAngularVelocity", body, velocities[1]);
    call("Body_SetActivationControl", body, hk.ActivationControl.ALWAYS_ACTIVE);
  }
  return body;
}

/** Havok takes one limit and one drive for each axis, so a second goes in a further constraint. */
function makeJoint(bodies, { ends: [own, connected], collide, limits, drives = [] }) {
  const constraints = [];
  const uses = new Map();
  const constraintFor = (part, axis) => {
    const key = `${part} ${axis?.value}`;
    uses.set(key, (uses.get(key) ?? -1) + 1);
    return (constraints[uses.get(key)] ??= call("Constraint_Create"));
  };
  constraintFor("the joint itself");
  for (const limit of limits) {
    for (const axis of axesOf(limit)) setLimit(constraintFor("limit", axis), axis, limit);
  }
  for (const drive of drives) {
    const axis = AXES[drive.type][drive.axis];
    setDrive(constraintFor("drive", axis), axis, drive);
  }
  for (const constraint of constraints) {
    call("Constraint_SetParentBody", constraint, bodies.get(`${own.body}`));
    call("Constraint_SetChildBody", constraint, bodies.get(`${connected.body}`));
    call("Constraint_SetAnchorInParent", constraint, ...own.anchor);
    call("Constraint_SetAnchorInChild", constraint, ...connected.anchor);
    call("Constraint_SetCollisionsEnabled", constraint, collide);
    call("Constraint_SetEnabled", constraint, true);
  }
}

/** Havok itself makes a cone of equal limits on two angles. */
function axesOf({ linearAxes, angularAxes, max, stiffness }) {
  if (linearAxes?.length === 3 && (max > 0 || stiffness)) return [Axis.LINEAR_DISTANCE];
  return linearAxes?.map((i) => AXES.linear[i]) ?? angularAxes.map((i) => AXES.angular[i]);
}

/** Some of these setters report a failure even as they succeed. */
function axisSetter(constraint, axis, prefix = "") {
  return (name, value) => hk[`HP_Constraint_SetAxis${prefix}${name}`](constraint, axis, value);
}

function setLimit(constraint, axis, { min, max, stiffness, damping }) {
  const set = axisSetter(constraint, axis);
  set("Mode", hk.ConstraintAxisLimitMode[min || max || stiffness ? "LIMITED" : "LOCKED"]);
  set("MinLimit", min);
  set("MaxLimit", max);
  if (stiffness !== undefined) {
    set("Stiffness", stiffness);
    set("Damping", damping);
  }
}

function setDrive(constraint, axis, drive) {
  const set = axisSetter(constraint, axis, "Motor");
  // Havok's spring motors overshoot a velocity target severalfold, at any damping.
  const kind = drive.positionTarget === undefined ? "VELOCITY" : `SPRING_${drive.mode.toUpperCase()}`;
  set("Type", hk.ConstraintMotorType[kind]);
  set("PositionTarget", drive.positionTarget ?? 0);
  set("VelocityTarget", drive.velocityTarget ?? 0);
  set("Stiffness", drive.stiffness ?? 0);
  set("Damping", drive.damping ?? 0);
  set("MaxForce", drive.maxForce ?? 3e38);
}

function* triggerPairs(world) {
  let [, event] = hk.HP_World_GetTriggerEvents(world);
  for (; event; event = hk.HP_World_GetNextTriggerEvent(world, event)) {
    const [, first, , second] = call("Event_AsTrigger", event);
    yield [first[0], second[0]];
    yield [second[0], first[0]];
  }
}

function simulate(level, rate) {
  const world = call("World_Create");
  call("World_SetGravity", world, [0, -9.81, 0]);
  call("World_SetIdealStepTime", world, 1 / rate);
  const plans = Object.entries(level.bodies);
  const bodies = new Map(plans.map(([key, plan]) => [key, makeBody(world, plan)]));
  const keys = new Map([...bodies].map(([key, body]) => [body[0], key]));
  for (const joint of level.joints) makeJoint(bodies, joint);

  const bounds = plans
    .filter(([, plan]) => plan.parts.length)
    .map(([key, plan]) => [key, call("Shape_GetBoundingBox", call("Body_GetShape", bodies.get(key)), plan.pose)]);
  const overlaps = new Map();
  for (let step = 0; step < level.steps; step++) {
    for (const [key, { track }] of plans) {
      if (track) call("Body_SetTargetQTransform", bodies.get(key), track[step]);
    }
    call("World_Step", world, 1 / rate);
    for (const ids of triggerPairs(world)) {
      const pair = ids.map((id) => keys.get(id));
      if (level.bodies[pair[0]].parts[0].trigger) overlaps.set(pair.join(), pair);
    }
  }
  const states = [...bodies].map(([key, body]) => [
    key,
    ["Position", "Orientation", "LinearVelocity", "AngularVelocity"].map((name) => call(`Body_Get${name}`, body)),
  ]);
  return {
    states: Object.fromEntries(states),
    bounds: Object.fromEntries(bounds),
    overlaps: [...overlaps.values()],
    complaints: [],
  };
}

const { rate, levels } = JSON.parse(readFileSync(0, "utf8"));
const results = levels.map((level) => {
  try {
    return simulate(level, rate);
  } catch (error) {
    return { states: {}, bounds: {}, overlaps: [], complaints: [String(error)] };
  }
});
process.stdout.write(JSON.stringify(results));
