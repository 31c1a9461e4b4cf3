// A body of the scene, with its colliders and its mass, in Rapier.
import RAPIER from "@dimforge/rapier3d-compat";
import { IcosahedronGeometry, Vector3 } from "three";
import { principal, quaternion, vector } from "./maths.js";

const { ActiveCollisionTypes, CoefficientCombineRule, ColliderDesc, RigidBodyDesc } = RAPIER;
const { Multiply, Average, Min, Max } = CoefficientCombineRule;
const COMBINE = { multiply: Multiply, average: Average, minimum: Min, maximum: Max };
const { FIX_INTERNAL_EDGES_TWO_SIDED, DELETE_DEGENERATE_TRIANGLES } = RAPIER.TriMeshFlags;
const Y_TO_Z = quaternion([1, 0, 0, 1]); // Rapier's round shapes run along Y, and the file's along Z

const SHAPES = {
  box: ({ size }) => ColliderDesc.cuboid(size[0] / 2, size[1] / 2, size[2] / 2),
  sphere: ({ radius }) => ColliderDesc.ball(radius),
  capsule: ({ radius, height }) => ColliderDesc.capsule(height / 2, radius).setRotation(Y_TO_Z),
  cylinder: ({ radius, height }) => ColliderDesc.cylinder(height / 2, radius).setRotation(Y_TO_Z),
  cone: ({ radius, height }) => ColliderDesc.cone(height / 2, radius).setRotation(Y_TO_Z),
  multi_sphere: roundedHull,
  hull: ({ mesh }) => ColliderDesc.convexHull(mesh.positions),
  mesh: ({ mesh: { positions, indices } }) =>
    ColliderDesc.trimesh(
      positions,
      indices,
      FIX_INTERNAL_EDGES_TWO_SIDED | DELETE_DEGENERATE_TRIANGLES,
    ),
};

/**
 * @param {RAPIER.World} world
 * @param {object} body One of a Scene's bodies. It becomes the result's `userData`.
 * @param {boolean} maySleep Whether the scene lets any body sleep.
 * @param {boolean} [isLed] Whether a controller sets its pose.
 * @returns {RAPIER.RigidBody}
 */
export function addBody(world, body, maySleep, isLed = false) {
  // Rapier divides the velocity by 1 + damping × tick, where the file means exp(damping × tick).
  const damping = (rate) => Math.expm1(rate * world.timestep) / world.timestep;
  const added = world.createRigidBody(
    new RigidBodyDesc(typeOf(body, isLed))
      .setTranslation(...body.position)
      .setRotation(quaternion(body.rotation))
      .setLinvel(...body.velocity)
      .setAngvel(vector(body.angular_velocity))
      .setLinearDamping(damping(body.linear_damping))
      .setAngularDamping(damping(body.angular_damping))
      .enabledTranslations(...body.lock_position.map((locked) => !locked))
      .enabledRotations(...body.lock_rotation.map((locked) => !locked))
      .setGravityScale(body.gravity_scale)
      .setCcdEnabled(body.continuous)
      .setCanSleep(maySleep && body.can_sleep)
      .setSleeping(body.asleep)
      .setEnabled(body.enabled)
      .setUserData(body),
  );
  const parts = body.colliders.flatMap(byRegion);
  const colliders = parts.map((part) => world.createCollider(describe(part, body), added));
  if (body.motion !== "static") setMass(added, colliders, body);
  return added;
}

function typeOf({ motion, keyframes }, isLed) {
  const { Dynamic, Fixed, KinematicPositionBased, KinematicVelocityBased } = RAPIER.RigidBodyType;
  const kinematic = keyframes || isLed ? KinematicPositionBased : KinematicVelocityBased;
  return { static: Fixed, kinematic, dynamic: Dynamic }[motion];
}

function describe({ shape, material, position, rotation }, body) {
  const description = SHAPES[shape.type](shape);
  const { x, y, z, w } = description.rotation;
  description
    .setTranslation(...position)
    .setRotation(quaternion(rotation).multiply(quaternion([x, y, z, w])))
    .setFriction(material.friction)
    .setRestitution(material.restitution)
    .setFrictionCombineRule(COMBINE[material.friction_combine])
    .setRestitutionCombineRule(COMBINE[material.restitution_combine]);
  if (!body.trigger) return description;
  return description
    .setSensor(true)
    .setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS)
    .setActiveCollisionTypes(ActiveCollisionTypes.ALL & ~ActiveCollisionTypes.FIXED_FIXED);
}

/** Rapier has one material a collider, so a mesh with several becomes several colliders. */
function byRegion(collider) {
  const { mesh, regions } = collider.shape;
  if (!regions || !collider.region_materials.length) return [collider];
  return [...new Set(regions)].map((region) => {
    const indices = mesh.indices.filter((_, corner) => regions[Math.floor(corner / 3)] === region);
    const shape = { type: "mesh", mesh: { positions: mesh.positions, indices } };
    return { ...collider, shape, material: collider.region_materials[region] };
  });
}

/** Most of the least radius is a true rounding. Facets make up the rest of each sphere. */
function roundedHull({ centers, radii }) {
  const rounding = 0.9 * Math.min(...radii); // all of it could leave a hull with no volume
  const points = centers.flatMap((center, index) => {
    const facets = new IcosahedronGeometry(radii[index] - rounding, 3).translate(...center);
    return [...facets.attributes.position.array];
  });
  return ColliderDesc.roundConvexHull(Float32Array.from(points), rounding);
}

/** What the file leaves open comes from the colliders, which then weigh nothing themselves. */
function setMass(added, colliders, { mass, center_of_mass, inertia }) {
  added.recomputeMassPropertiesFromColliders();
  const center = center_of_mass ? vector(center_of_mass) : added.localCom();
  const own = new Vector3().addScaledVector(added.principalInertia(), mass / added.mass() || 0);
  const { moments, axes } = inertia
    ? principal(inertia)
    : { moments: own, axes: added.principalInertiaLocalFrame() };
  for (const collider of colliders) collider.setDensity(0);
  added.setAdditionalMassProperties(mass, center, moments, axes, false);
  added.recomputeMassPropertiesFromColliders();
}
