// Colliders and joints as lines, in the colours of RigidKit's overlay in Blender.
import * as THREE from "three";
import { framesOf } from "../loader/joints.js";
import { poseOf, toLocal, toWorld, vector } from "../loader/maths.js";
import { trackOf } from "../loader/path.js";

// prettier-ignore
export const COLORS = {
  static: "#4099ff", dynamic: "#59f24d", kinematic: "#cc73ff", trigger: "#ffe633",
  asleep: "#9aa3b2", joint: "#1af2e6", marker: "#ff8c42", chosen: "#ffffff",
};
const SEGMENTS = 48; // of a circle
const CREASE = 1; // degrees: flatter edges, such as a quad's diagonal, are not drawn
const HIDDEN_OPACITY = 0.14; // of lines behind a surface
const JOINT_SIZE = 0.08; // of the scene's length scale
const MARKER_SIZE = 0.25; // likewise

// A shape's lines are a flat list of numbers, six for each.
const strip = (points) => points.slice(1).flatMap((point, at) => [...points[at], ...point]);
const turn = (place) =>
  strip(Array.from({ length: SEGMENTS + 1 }, (_, at) => place((2 * Math.PI * at) / SEGMENTS)));
const ring = (radius, z) => turn((a) => [radius * Math.cos(a), radius * Math.sin(a), z]);
// prettier-ignore
const sides = (bottom, top, half) => [[1, 0], [0, 1], [-1, 0], [0, -1]].flatMap(
  ([x, y]) => [x * bottom, y * bottom, -half, x * top, y * top, half],
);
const frustum = (bottom, top, half) => [
  ...ring(bottom, -half),
  ...ring(top, half),
  ...sides(bottom, top, half),
];

function capsule(radius, half) {
  const z = (a) => radius * Math.sin(a) + (a && a <= Math.PI ? half : -half);
  return [
    ...frustum(radius, radius, half),
    ...turn((a) => [radius * Math.cos(a), 0, z(a)]),
    ...turn((a) => [0, radius * Math.cos(a), z(a)]),
  ];
}

const creases = (geometry) => new THREE.EdgesGeometry(geometry, CREASE).attributes.position.array;
const surface = ({ mesh }) => creases(geometryOf(mesh.positions).setIndex([...mesh.indices]));
const geometryOf = (numbers) =>
  new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(numbers, 3));

const LINES = {
  box: ({ size }) => creases(new THREE.BoxGeometry(...size)),
  sphere: ({ radius }) => capsule(radius, 0),
  capsule: ({ radius, height }) => capsule(radius, height / 2),
  cylinder: ({ radius, height }) => frustum(radius, radius, height / 2),
  cone: ({ radius, height }) => frustum(radius, 0, height / 2),
  multi_sphere: ({ centers, radii }) =>
    centers.flatMap((center, at) => capsule(radii[at], 0).map((value, i) => value + center[i % 3])),
  hull: surface,
  mesh: surface,
};

/** Each line is drawn twice: brightly where it is in sight, and faintly through all else. */
const PENS = Object.fromEntries(
  Object.entries(COLORS).map(([kind, color]) => {
    const pen = (more) => new THREE.LineBasicMaterial({ color, toneMapped: false, ...more });
    return [kind, [pen(), pen({ transparent: true, opacity: HIDDEN_OPACITY, depthTest: false })]];
  }),
);

/** What a Rapier body is now: a key of `COLORS`. */
export function kindOf(body) {
  if (body.userData.trigger) return "trigger";
  if (body.isDynamic()) return body.isSleeping() ? "asleep" : "dynamic";
  return body.isFixed() ? "static" : "kinematic";
}

export class Outlines extends THREE.Group {
  #glued = []; // each has an outline, the Rapier body that carries it, and its pose on that

  /** `physics` must be at its start. */
  constructor(scene, physics) {
    super();
    const bodies = new Map(physics.world.bodies.getAll().map((body) => [body.userData, body]));
    const shapes = new Map(scene.bodies.flatMap((it) => it.colliders).map((it) => [it.shape]));
    for (const shape of shapes.keys()) shapes.set(shape, LINES[shape.type](shape));
    for (const entry of scene.bodies) {
      this.#draw(compound(entry.colliders, shapes), poseOf(entry), bodies.get(entry), entry);
    }
    const star = (size) => creases(new THREE.OctahedronGeometry(size * scene.world.length_scale));
    for (const entry of scene.markers) this.#draw(star(MARKER_SIZE), poseOf(entry), null, entry);
    for (const joint of scene.joints) {
      this.#draw(star(JOINT_SIZE), framesOf(joint)[1], bodies.get(joint.body));
      if (joint.type === "path")
        this.#draw(strip(trackOf(joint)), poseOf(), bodies.get(joint.base));
    }
  }

  /** Moves and colours the lines. `chosen` is the entry to highlight. */
  update(chosen) {
    for (const { outline, body, local, entry } of this.#glued) {
      const { position, rotation } = body ? toWorld(body, local) : local;
      outline.position.copy(position);
      outline.quaternion.copy(rotation);
      const kind = !entry ? "joint" : entry === chosen ? "chosen" : body ? kindOf(body) : "marker";
      [outline.material, outline.children[0].material] = PENS[kind];
    }
  }

  dispose() {
    for (const outline of this.children) outline.geometry.dispose();
  }

  #draw(lines, pose, body, entry) {
    const geometry = geometryOf(lines);
    const outline = new THREE.LineSegments(geometry).add(new THREE.LineSegments(geometry));
    this.add(Object.assign(outline, { userData: entry ?? {} }));
    this.#glued.push({ outline, body, entry, local: body ? toLocal(body, pose) : pose });
  }
}

/** The lines of all of a body's colliders, in its frame. */
function compound(colliders, shapes) {
  return colliders.flatMap((collider) => {
    const { position, rotation } = poseOf(collider);
    const matrix = new THREE.Matrix4().compose(position, rotation, vector([1, 1, 1]));
    const lines = new THREE.Float32BufferAttribute(shapes.get(collider.shape), 3);
    return [...lines.applyMatrix4(matrix).array];
  });
}
