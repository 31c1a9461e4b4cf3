// Runs a scene in Rapier for rapier.py: node rapier.mjs SCENE.json POSES
// Writes the dynamic bodies' poses as float32, and prints the CPU seconds as JSON.
import { readFileSync, writeFileSync } from "node:fs";
import RAPIER from "@dimforge/rapier3d-simd-compat";

const { CoefficientCombineRule, ColliderDesc, JointData, RigidBodyDesc, World } = RAPIER;
const vector = ([x, y, z]) => ({ x, y, z });
const quaternion = ([x, y, z, w]) => ({ x, y, z, w });
const SHAPES = {
  Box: ({ size }) => ColliderDesc.cuboid(...size.map((side) => side / 2)),
  Sphere: ({ radius }) => ColliderDesc.ball(radius),
  Capsule: ({ radius, height }) => ColliderDesc.capsule(height / 2, radius),
  Cylinder: ({ radius, height }) => ColliderDesc.cylinder(height / 2, radius),
  Hull: ({ points }) => ColliderDesc.convexHull(Float32Array.from(points)),
  TriangleMesh: ({ points, triangles }) =>
    ColliderDesc.trimesh(Float32Array.from(points), Uint32Array.from(triangles)),
};

function addBody(world, shapes, body) {
  const added = world.createRigidBody(
    (body.dynamic ? RigidBodyDesc.dynamic() : RigidBodyDesc.fixed())
      .setTranslation(...body.position)
      .setRotation(quaternion(body.rotation))
      .setLinearDamping(body.linear_damping)
      .setAngularDamping(body.angular_damping)
      .setCanSleep(false),
  );
  const colliders = body.colliders.map((collider) => {
    const shape = shapes[collider.shape];
    const description = SHAPES[shape.type](shape)
      .setTranslation(...collider.position)
      .setRotation(quaternion(collider.rotation))
      .setFriction(collider.friction)
      .setRestitution(collider.restitution)
      .setFrictionCombineRule(CoefficientCombineRule.Multiply)
      .setRestitutionCombineRule(CoefficientCombineRule.Multiply);
    return world.createCollider(description, added);
  });
  if (body.dynamic) {
    const volume = colliders.reduce((sum, collider) => sum + collider.volume(), 0);
    for (const collider of colliders) collider.setDensity(body.mass / volume);
  }
  return added;
}

function addJoint(world, bodies, joint) {
  const [first, second] = joint.points.map(vector);
  const data = joint.hinge
    ? JointData.revolute(first, second, vector([1, 0, 0]))
    : JointData.spherical(first, second);
  const added = world.createImpulseJoint(data, ...joint.ends.map((end) => bodies[end]), true);
  added.setFrameX1(quaternion(joint.rotations[0]));
  added.setFrameX2(quaternion(joint.rotations[1]));
  added.setContactsEnabled(joint.collide);
  for (const [axis, limit] of Object.entries(joint.limits)) {
    world.impulseJoints.raw.jointSetLimits(added.handle, RAPIER.JointAxis[axis], ...limit);
  }
}

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function run(scene) {
  const start = cpuSeconds();
  const world = new World(vector([0, 0, -9.81]));
  const bodies = scene.bodies.map((body) => addBody(world, scene.shapes, body));
  for (const joint of scene.joints) addJoint(world, bodies, joint);
  const dynamic = bodies.filter((body) => body.isDynamic());
  const poses = new Float32Array(7 * dynamic.length * scene.steps.length);
  const times = [];
  let filled = 0;
  for (const steps of scene.steps) {
    for (let step = 0; step < steps; step++) world.step();
    for (const body of dynamic) {
      const [p, q] = [body.translation(), body.rotation()];
      poses.set([p.x, p.y, p.z, q.x, q.y, q.z, q.w], 7 * filled++);
    }
    times.push(cpuSeconds() - start);
  }
  world.free();
  return { poses, times: [times.at(-1), times[0]] };
}

await RAPIER.init();
const scene = JSON.parse(readFileSync(process.argv[2], "utf8"));
run({ ...scene, steps: scene.steps.slice(0, scene.warm_up) }); // Node compiles code on first use
const { poses, times } = run(scene);
writeFileSync(process.argv[3], poses);
console.log(JSON.stringify(times));
