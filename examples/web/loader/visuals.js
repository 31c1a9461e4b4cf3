// A scene as three.js objects.
import * as THREE from "three";
import { ClipSampler } from "./clip.js";
import { keyedPose } from "./keyframes.js";
import { poseOf, toLocal, toWorld } from "./maths.js";

const PLAIN = { name: "", color: [0.8, 0.8, 0.8, 1], metallic: 0, roughness: 0.5 };

/**
 * A group with a child for each body, marker, soft body and piece of scenery. It has its entry's name,
 * and the entry as `userData`. Entries that share a mesh or a material share it here too.
 */
export class Visuals extends THREE.Group {
  #geometries = new Map();
  #samplers = new Map(); // by clip
  #time = 0;
  #enabled = new Map(); // by object: what its body was at the last look
  #materials = [new Map(), new Map()]; // without vertex colours, and with them

  /** @param {import("./read.js").Scene} scene */
  constructor({ bodies = [], scenery = [], markers = [], soft_bodies = [] } = {}) {
    super();
    for (const entry of [...bodies, ...scenery, ...markers, ...soft_bodies]) {
      const object = entry.visual ? this.#mesh(entry) : new THREE.Object3D();
      place(object, poseOf(entry));
      object.visible = entry.enabled;
      this.add(Object.assign(object, { name: entry.name, userData: entry }));
    }
  }

  /**
   * Shows the scene at the physics' time. What the game has removed is hidden, with what it carries.
   * @param {import("./physics.js").Physics} physics
   */
  follow({ world, time }) {
    const bodies = new Map(world.bodies.getAll().map((body) => [body.userData, body]));
    for (const object of this.children) {
      const entry = object.userData;
      const leader = entry.colliders ? entry : entry.carrier;
      if (leader && !bodies.has(leader)) object.visible = false;
      else if (leader || entry.keyframes) place(object, poseNow(entry, bodies.get(leader), time));
      if (bodies.has(leader)) this.#showIfEnabled(object, bodies.get(leader).isEnabled(), leader);
    }
    if (time === this.#time) return;
    this.#time = time;
    for (const [clip, sampler] of this.#samplers) {
      sampler.sample(time);
      const geometry = this.#geometries.get(clip);
      geometry.attributes.position.needsUpdate = geometry.attributes.normal.needsUpdate = true;
      geometry.computeBoundingSphere();
    }
  }

  /** Gives the GPU's memory back. */
  dispose() {
    for (const made of [this.#geometries, ...this.#materials]) made.forEach((it) => it.dispose());
  }

  /** Only when the game switches the body, so that it may also hide things by itself. */
  #showIfEnabled(object, enabled, leader) {
    if (enabled !== (this.#enabled.get(object) ?? leader.enabled)) object.visible = enabled;
    this.#enabled.set(object, enabled);
  }

  #mesh({ visual: mesh, clip }) {
    const colored = Boolean(mesh.colors);
    const material = (look) =>
      cached(this.#materials[+colored], look ?? PLAIN, (key) => materialOf(key, colored));
    const materials = mesh.parts.map((part) => material(part.material));
    const moving = clip && cached(this.#samplers, clip, () => new ClipSampler(clip));
    const geometry = cached(this.#geometries, clip ?? mesh, () => geometryOf({ ...mesh, ...moving }));
    const object = new THREE.Mesh(geometry, materials.length ? materials : material(null));
    object.castShadow = object.receiveShadow = true;
    return object;
  }
}

function place(object, { position, rotation }) {
  object.position.copy(position);
  object.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
}

/** `body` is the entry's own in Rapier, or its carrier's. */
function poseNow(entry, body, time) {
  if (entry.colliders) return { position: body.translation(), rotation: body.rotation() };
  const pose = entry.keyframes ? keyedPose(entry.keyframes, time) : poseOf(entry);
  if (!body) return pose;
  const { position, rotation } = poseOf(entry.carrier);
  return toWorld(body, toLocal({ translation: () => position, rotation: () => rotation }, pose));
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
