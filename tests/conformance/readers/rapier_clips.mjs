// Shows a file through the example loader for test_web_clips.py, and answers with what it drew.
import { readFileSync } from "node:fs";
import { Physics, Visuals, readScene } from "../../../examples/web/loader/index.js";

const { file, ticks } = JSON.parse(readFileSync(0, "utf8"));
const scene = readScene(readFileSync(file));
const [physics, visuals] = [await Physics.create(scene), new Visuals(scene)];
const seen = [];
for (let tick = 0; tick < ticks; tick++) {
  physics.tick();
  visuals.follow(physics);
  const { position, quaternion, geometry } = visuals.getObjectByName(scene.scenery[0].name);
  const [positions, normals] = ["position", "normal"].map((key) => [
    ...geometry.attributes[key].array,
  ]);
  seen.push({ position: position.toArray(), rotation: quaternion.toArray(), positions, normals });
}
console.log(JSON.stringify(seen));
