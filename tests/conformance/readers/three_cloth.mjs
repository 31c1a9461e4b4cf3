// Plays a .glb in stock three.js, and answers with each morphing mesh's vertices at each frame.
import { readFileSync } from "node:fs";
import * as THREE from "../../../examples/web/node_modules/three/build/three.module.js";
import { GLTFLoader } from "../../../examples/web/node_modules/three/examples/jsm/loaders/GLTFLoader.js";

const { file, frames, rate } = JSON.parse(readFileSync(0, "utf8"));
const { scene, animations } = await new GLTFLoader().parseAsync(
  new Uint8Array(readFileSync(file)).buffer,
  "",
);
const mixer = new THREE.AnimationMixer(scene);
for (const clip of animations.filter((each) => each.userData.rigidkit?.autoplay)) {
  const action = mixer.clipAction(clip).play();
  action.setLoop(clip.userData.rigidkit.loop ? THREE.LoopRepeat : THREE.LoopOnce);
  action.clampWhenFinished = true;
}
const seen = [];
for (let frame = 0; frame < frames; frame++) {
  mixer.update(frame ? 1 / rate : 0);
  scene.updateMatrixWorld(true);
  const points = [];
  scene.traverse((mesh) => {
    if (!mesh.morphTargetInfluences) return;
    for (let vertex = 0; vertex < mesh.geometry.attributes.position.count; vertex++) {
      points.push(mesh.localToWorld(mesh.getVertexPosition(vertex, new THREE.Vector3())).toArray());
    }
  });
  seen.push(points);
}
console.log(JSON.stringify(seen));
