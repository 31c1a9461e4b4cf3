// The page's text. All of it goes in as text, never as HTML, since names come from the file.
import { plainProperties } from "../loader/index.js";
import { COLORS, kindOf } from "./outlines.js";

const NAMES_SHOWN = 6; // in a warning
const VISITS_SHOWN = 5;

export const $ = (selector) => document.querySelector(selector);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const count = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;
const rounded = (number) => +number.toPrecision(4);

export function showError(message) {
  Object.assign($("#error"), { textContent: message, hidden: !message });
}

export function showSummary(name, { bodies, joints, scenery, markers }, warnings) {
  document.title = `${name} – RigidKit viewer`;
  $("#welcome").hidden = true;
  $("#scene").hidden = false;
  $("#file").textContent = name;
  const others = [count(joints.length, "joint"), count(markers.length, "marker")];
  const shown = [...others, `${scenery.length} scenery`].filter((text) => !text.startsWith("0"));
  $("#counts").textContent = [count(bodies.length, "body", "bodies"), ...shown].join(" · ");
  const kinds = Object.keys(COLORS).filter((kind) => kind !== "chosen");
  $("#legend").replaceChildren(...kinds.map(legendItem));
  $("#warnings").hidden = !warnings.length;
  $("#warnings summary").textContent = `${count(warnings.length, "difference")} in Rapier`;
  $("#warnings ul").replaceChildren(...warnings.map(warningItem));
  $("#visits").replaceChildren();
}

function legendItem(kind) {
  const item = element("li", kind);
  item.style.setProperty("--color", COLORS[kind]);
  return item;
}

function warningItem({ message, names }) {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return element("li", message, element("small", names.slice(0, NAMES_SHOWN).join(", ") + more));
}

export function showVisits(visits, time) {
  const list = $("#visits");
  for (const { trigger, visitor, entered } of visits.slice(-VISITS_SHOWN)) {
    const words = [visitor.userData.name, entered ? "entered" : "left", trigger.userData.name];
    list.append(element("li", `${time.toFixed(2)} s: ${words.join(" ")}`));
    if (list.children.length > VISITS_SHOWN) list.firstChild.remove();
  }
}

/** Describes the chosen entry of the scene, if there is one. */
export function showEntry(entry, physics) {
  $("#inspector").hidden = !entry;
  if (!entry) return;
  const properties = Object.entries(plainProperties(entry.properties, physics.time));
  const short = (_, value) => (typeof value === "number" && value % 1 ? rounded(value) : value);
  const rows = [
    ...(entry.colliders ? factsOf(physics.bodies.get(entry.name)) : []),
    ...properties.map(([key, value]) => [key, JSON.stringify(value, short)]),
  ];
  $("#inspector h2").textContent = entry.name;
  $("#inspector p").textContent = entry.reason ?? (entry.visual ? "Scenery" : "Marker");
  const cells = rows.flatMap(([key, value]) => [element("dt", key), element("dd", value)]);
  $("#inspector dl").replaceChildren(...cells);
}

function factsOf(body) {
  const { role, colliders } = body.userData;
  const { x, y, z } = body.linvel();
  const types = new Set(colliders.map(({ shape }) => shape.type.replace("_", "-")));
  return [
    ["Body", role ? `${kindOf(body)}, ${role}` : kindOf(body)],
    ["Colliders", types.size ? `${colliders.length}: ${[...types].join(", ")}` : "none"],
    body.isDynamic() && ["Mass", `${rounded(body.mass())} kg`],
    !body.isFixed() && ["Speed", `${Math.hypot(x, y, z).toFixed(2)} m/s`],
  ].filter(Boolean);
}
