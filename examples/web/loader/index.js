// RigidKit's loader for three.js and Rapier. Its manual is docs/loaders.md.
export { SceneError, plainProperties, readScene } from "./read.js";
export { ClipSampler } from "./clip.js";
export { Physics } from "./physics.js";
export { Visuals } from "./visuals.js";
