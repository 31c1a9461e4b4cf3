// The renderer, the lights and the camera. Z is up, as in the file.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const VIEW = new THREE.Vector3(0.45, -1, 0.6).normalize(); // from the subject to the camera
const SUN = new THREE.Vector3(-0.35, -0.55, 1).normalize();
const PICK_SLOP = 0.005; // how near to a line a click must come, for each metre from the camera

export class Stage {
  scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera(35);
  #sun = new THREE.DirectionalLight(0xfff4e6, 2);
  #radius = 1; // m, of what is lit
  #renderer;
  #controls;

  constructor(canvas) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.#renderer.toneMapping = THREE.NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;
    this.#camera.up.set(0, 0, 1);
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.zoomToCursor = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    const sky = new THREE.HemisphereLight(0xdfe9ff, 0x4a4540, 1.2);
    sky.position.set(0, 0, 1);
    this.scene.add(sky, this.#sun, this.#sun.target);
    this.#resize();
    addEventListener("resize", () => this.#resize());
  }

  /** Fits the sun's shadows to `objects`. */
  light(objects) {
    const { center, radius } = boundsOf(objects).getBoundingSphere(new THREE.Sphere());
    const { position, target, shadow } = this.#sun;
    this.#radius = radius;
    target.position.copy(center);
    position.copy(center).addScaledVector(SUN, 2 * radius);
    const box = { left: -radius, right: radius, top: radius, bottom: -radius };
    Object.assign(shadow.camera, box, { near: 0, far: 4 * radius }).updateProjectionMatrix();
    shadow.normalBias = (4 * radius) / shadow.mapSize.x; // two texels
  }

  /** Brings the camera as near as it can come with all of `objects` in sight. */
  frame(objects) {
    const [camera, box] = [this.#camera, boundsOf(objects)];
    const center = box.getCenter(this.#controls.target);
    camera.position.copy(center).add(VIEW);
    camera.lookAt(center);
    const back = camera.quaternion.clone().invert();
    const slope = 0.85 * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2)); // with a margin
    const distances = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
      const corner = [..."xyz"].map((axis, at) => (bits & (1 << at) ? box.max : box.min)[axis]);
      const { x, y, z } = new THREE.Vector3(...corner).sub(center).applyQuaternion(back);
      return z + Math.max(Math.abs(x) / camera.aspect, Math.abs(y)) / slope;
    });
    camera.position.copy(center).addScaledVector(VIEW, Math.max(...distances));
    this.#controls.update();
  }

  /** The nearest of `objects` under the pointer. */
  pick({ clientX, clientY }, objects) {
    const caster = new THREE.Raycaster();
    const place = { x: (2 * clientX) / innerWidth - 1, y: 1 - (2 * clientY) / innerHeight };
    caster.setFromCamera(place, this.#camera);
    caster.params.Line.threshold = PICK_SLOP * this.#controls.getDistance();
    return caster.intersectObjects(objects, false)[0]?.object;
  }

  render() {
    const distance = this.#controls.getDistance();
    const depth = { near: distance / 100, far: 100 * (distance + this.#radius) };
    Object.assign(this.#camera, depth).updateProjectionMatrix();
    this.#renderer.render(this.scene, this.#camera);
  }

  #resize() {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.#camera.aspect = innerWidth / innerHeight;
  }
}

function boundsOf(objects) {
  const box = objects.reduce((all, object) => all.expandByObject(object), new THREE.Box3());
  return box.isEmpty() ? box.setFromArray([-1, -1, -1, 1, 1, 1]) : box.expandByScalar(1e-3);
}
