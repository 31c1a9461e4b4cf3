// The viewer: takes a file, runs it, and answers the buttons.
import { Physics, Visuals, readScene } from "../loader/index.js";
import { Outlines } from "./outlines.js";
import { $, showEntry, showError, showSummary, showVisits } from "./panels.js";
import { Stage } from "./stage.js";

const CLICK_SLOP = 4; // pixels that the pointer may move in a click; more is an orbit

const stage = startStage();
let run = null; // the file on show: its name, scene, physics, visuals and outlines
let chosen = null; // one of its scene's entries
let paused = false;

function startStage() {
  try {
    return new Stage($("canvas"));
  } catch (error) {
    showError("The viewer needs WebGL 2. Turn on hardware acceleration, or try another browser.");
    throw error;
  }
}

/** A file that cannot be opened leaves the one on show running. */
async function open(file) {
  try {
    const scene = readScene(await file.arrayBuffer());
    start(file.name, scene, await Physics.create(scene));
  } catch (error) {
    return showError(`${file.name}: ${error.message}`);
  }
  chosen = null;
  stage.light([run.scene.bodies.length ? run.outlines : run.visuals]);
  frame();
}

function start(name, scene, physics) {
  const [visuals, outlines] = [new Visuals(scene), new Outlines(scene, physics)];
  if (run) {
    stage.scene.remove(run.visuals, run.outlines);
    run.visuals.dispose();
    run.outlines.dispose();
    run.physics.free();
  }
  run = { name, scene, physics, visuals, outlines };
  // Surfaces stand back a little, so that the lines that lie in them are seen.
  for (const material of visuals.children.flatMap((object) => object.material ?? [])) {
    Object.assign(material, { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
  }
  outlines.update();
  stage.scene.add(visuals, outlines);
  showSummary(name, scene, physics.warnings);
  showError("");
}

/** The chosen entry, or else what moves: a floor or a backdrop may be far larger than the action. */
function frame() {
  const all = [...run.visuals.children, ...run.outlines.children];
  const wishes = [
    ({ userData }) => userData === chosen,
    ({ userData }) => userData.clip || userData.keyframes || isMoving(userData),
    ({ userData }) => userData.colliders,
  ];
  stage.frame(wishes.map((wish) => all.filter(wish)).find((found) => found.length) ?? all);
}

const isMoving = ({ motion }) => motion && motion !== "static";

function pause(value) {
  paused = value;
  $("#pause").textContent = paused ? "Play" : "Pause";
}

function draw(seconds) {
  const { physics, visuals, outlines } = run;
  if (!paused) showVisits(physics.advance(seconds), physics.time);
  visuals.follow(physics);
  outlines.update(chosen);
  visuals.visible = $("#meshes").ariaPressed === "true";
  outlines.visible = $("#colliders").ariaPressed === "true";
  $("#time").textContent = `${physics.time.toFixed(2)} s`;
  showEntry(chosen, physics);
  stage.render();
}

function loop(before) {
  requestAnimationFrame((now) => {
    loop(now);
    if (run) draw((now - before) / 1000);
  });
}
loop(0);

$("#pause").onclick = () => pause(!paused);
$("#step").onclick = () => {
  pause(true);
  showVisits(run.physics.tick(), run.physics.time);
};
$("#reset").onclick = () => start(run.name, run.scene, new Physics(run.scene));
$("#frame").onclick = frame;
$("#error").onclick = () => showError("");
for (const toggle of document.querySelectorAll("[aria-pressed]")) {
  toggle.onclick = () => (toggle.ariaPressed = String(toggle.ariaPressed !== "true"));
}

addEventListener("keydown", (event) => {
  if (!run || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = $(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!button) return;
  event.preventDefault(); // or a space would also press the button that has the focus
  button.click();
});

$("canvas").onpointerdown = (down) => {
  $("canvas").onpointerup = (up) => {
    if (!run || up.button || Math.hypot(up.x - down.x, up.y - down.y) > CLICK_SLOP) return;
    const shown = [run.visuals, run.outlines].flatMap((all) => (all.visible ? all.children : []));
    const entries = shown.filter((object) => object.userData.properties); // joints have none
    chosen = stage.pick(up, entries)?.userData;
  };
};

for (const button of document.querySelectorAll(".open")) button.onclick = () => $("input").click();
$("input").onchange = ({ target }) => {
  if (target.files.length) open(target.files[0]);
  target.value = ""; // so that the same file can be chosen again, after a new export
};

addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  // Of all the files of an export, take one that is a scene.
  const files = [...event.dataTransfer.files];
  if (files.length) open(files.find(({ name }) => /\.(rkb|rk\.json)$/i.test(name)) ?? files[0]);
});
