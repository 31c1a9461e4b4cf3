// A scene as three.js objects.
import * as THREE from "three";
import { poseOf } from "./maths.js";

const PLAIN = { name: "", color: [0.8, 0.8, 0.8, 1], metallic: 0, roughness: 0.5 };

/**
 * A group with a child for each body, marker and piece of scenery. A child has its entry's name,
 * and the entry as `userData`. Entries that share a mesh or a material share it here too.
 */
export class Visuals extends THREE.Group {
  #geometries = new Map();
  #materials = [new Map(), new Map()]; // without vertex colours, and with them

  /** @param {import("./read.js").Scene} scene */
  constructor({ bodies = [], scenery = [], markers = [] } = {}) {
    super();
    for (const entry of [...bodies, ...scenery, ...markers]) {
      const object = entry.visual ? this.#mesh(entry.visual) : new THREE.Object3D();
      const { position, rotation } = poseOf(entry);
      object.position.copy(position);
      object.quaternion.copy(rotation);
      this.add(Object.assign(object, { name: entry.name, userData: entry }));
    }
  }

  /**
   * Puts each body's object where the body is, and hides it if the game has removed the body.
   * @param {import("./physics.js").Physics} physics
   */
  follow({ world }) {
    const bodies = new Map(world.bodies.getAll().map((body) => [body.userData, body]));
    for (const object of this.children) {
      const body = bodies.get(object.userData);
      if (body) {
        const { x, y, z, w } = body.rotation();
        object.position.copy(body.translation());
        object.quaternion.set(x, y, z, w);
      } else if (object.userData.colliders) object.visible = false;
    }
  }

  /** Gives the GPU's memory back. */
  dispose() {
    for (const made of [this.#geometries, ...this.#materials]) made.forEach((it) => it.dispose());
  }

  #mesh(mesh) {
    const colored = Boolean(mesh.colors);
    const material = (look) =>
      cached(this.#materials[+colored], look ?? PLAIN, (key) => materialOf(key, colored));
    const materials = mesh.parts.map((part) => material(part.material));
    const geometry = cached(this.#geometries, mesh, geometryOf);
    const object = new THREE.Mesh(geometry, materials.length ? materials : material(null));
    object.castShadow = object.receiveShadow = true;
    return object;
  }
}

function geometryOf({ positions, indices, normals, uvs, colors, parts }) {
  const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(indices, 1));
  const attributes = {
    position: [positions, 3],
    normal: [normals, 3],
    uv: [uvs, 2],
    color: [colors, 4],
  };
  for (const [name, [numbers, size]] of Object.entries(attributes)) {
    if (numbers) geometry.setAttribute(name, new THREE.BufferAttribute(numbers, size));
  }
  if (!normals) geometry.computeVertexNormals();
  parts.forEach(({ first, count }, index) => geometry.addGroup(3 * first, 3 * count, index));
  return geometry;
}

function materialOf(
  { name, color: [red, green, blue, opacity], metallic, roughness },
  vertexColors,
) {
  return new THREE.MeshStandardMaterial({
    name,
    color: new THREE.Color(red, green, blue), // linear, as in the file
    opacity,
    transparent: opacity < 1,
    metalness: metallic,
    roughness,
    vertexColors,
    side: THREE.DoubleSide, // as Blender draws
  });
}

function cached(map, key, make) {
  if (!map.has(key)) map.set(key, make(key));
  return map.get(key);
}
