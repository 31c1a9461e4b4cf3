// Runs files in Rapier for rapier.py, which sends {files, seconds} and gets an answer for each.
import { readFileSync } from "node:fs";
import {
  Physics,
  Visuals,
  plainProperties,
  readScene,
} from "../../../examples/web/loader/index.js";
import { quaternion, vector } from "../../../examples/web/loader/maths.js";

const AXES = [0, 1, 2];
const xyz = ({ x, y, z }) => [x, y, z];
const xyzw = ({ x, y, z, w }) => [x, y, z, w];

/** How far points reach along a direction. With `indices`, only those that they name count. */
function reachOfPoints(points, indices, { x, y, z }) {
  let most = -Infinity;
  for (const at of indices ?? Array(points.length / 3).keys()) {
    most = Math.max(most, x * points[3 * at] + y * points[3 * at + 1] + z * points[3 * at + 2]);
  }
  return most;
}

/** How far a collider reaches along `d`, in its own frame, by what Rapier says that it holds. */
function reach(collider, d) {
  collider.clearShapeCache();
  const { type, radius, halfHeight, halfExtents, vertices, indices, borderRadius } = collider.shape;
  const [ball, capsule, cone] = [0, 2, 11]; // Rapier's ShapeType
  const [along, across] = [Math.abs(d.y) * halfHeight, Math.hypot(d.x, d.z) * radius];
  if (vertices) return reachOfPoints(vertices, indices, d) + (borderRadius ?? 0);
  if (halfExtents) return vector(xyz(d).map(Math.abs)).dot(halfExtents);
  if (type === ball) return radius;
  if (type === capsule) return along + radius;
  if (type === cone) return Math.max(d.y * halfHeight, across - d.y * halfHeight);
  return along + across;
}

/** The least and greatest corner of parts, each with a pose and a reach in its own frame. */
function bounds(parts) {
  const side = (axis, sign) => {
    const direction = vector(AXES.map((own) => sign * (own === axis)));
    const reaches = parts.map(({ position, rotation, reach }) => {
      const local = direction.clone().applyQuaternion(quaternion(xyzw(rotation)).invert());
      return direction.dot(position) + reach(local);
    });
    return sign * Math.max(...reaches);
  };
  return [-1, 1].map((sign) => AXES.map((axis) => side(axis, sign)));
}

function colliderBounds(body) {
  const colliders = Array.from({ length: body.numColliders() }, (_, at) => body.collider(at));
  return bounds(
    colliders.map((collider) => ({
      position: collider.translation(),
      rotation: collider.rotation(),
      reach: (direction) => reach(collider, direction),
    })),
  );
}

function drawnBounds({ position, quaternion: rotation, geometry }) {
  const reach = (d) => reachOfPoints(geometry.attributes.position.array, geometry.index.array, d);
  return bounds([{ position, rotation, reach }]);
}

async function run(file, seconds) {
  const scene = readScene(readFileSync(file));
  const [physics, visuals] = [await Physics.create(scene), new Visuals(scene)];
  const bodies = [...physics.bodies];
  const start = {
    drawn: visuals.children.filter((it) => it.isMesh).map((it) => [it.name, drawnBounds(it)]),
    colliders: bodies.map(([name, body]) => [name, colliderBounds(body)]),
    properties: visuals.children.map((it) => [it.name, plainProperties(it.userData.properties)]),
    warnings: physics.warnings.map(({ message, names }) => `${message} (${names.join(", ")})`),
  };
  const overlaps = [];
  for (let tick = 0; tick < Math.round(seconds * scene.world.tick_rate); tick++) {
    for (const { trigger, visitor, entered } of physics.tick()) {
      if (entered) overlaps.push([trigger.userData.name, visitor.userData.name]);
    }
  }
  visuals.follow(physics);
  const states = bodies.map(([name, body], index) => {
    const { position, quaternion: rotation } = visuals.children[index];
    return [name, [xyz(position), xyzw(rotation), xyz(body.linvel()), xyz(body.angvel())]];
  });
  physics.free();
  return { ...start, overlaps, bodies: states };
}

const { files, seconds } = JSON.parse(readFileSync(0, "utf8"));
const answers = [];
for (const file of files) {
  const complaints = [];
  console.warn = console.error = (...words) => complaints.push(words.join(" "));
  const answer = await run(file, seconds).catch((error) => void complaints.push(String(error)));
  answers.push({ ...answer, complaints });
}
console.log(JSON.stringify(answers));
