// Runs a file in the example loader, switches a template on, and answers with what it drew.
import { readFileSync } from "node:fs";
import { Physics, Visuals, readScene } from "../../../examples/web/loader/index.js";

const scene = readScene(readFileSync(JSON.parse(readFileSync(0, "utf8")).file));
const [physics, visuals] = [await Physics.create(scene), new Visuals(scene)];

function afterASecond() {
  for (let tick = 0; tick < 60; tick++) physics.tick();
  visuals.follow(physics);
  return Object.fromEntries(visuals.children.map((it) => [it.name, [it.position.z, it.visible]]));
}

const before = afterASecond();
physics.bodies.get("Lamp").setEnabled(true);
console.log(JSON.stringify([before, afterASecond()]));
