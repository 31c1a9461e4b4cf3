// A scene, running in Rapier.
import RAPIER from "@dimforge/rapier3d-compat";
import { addBody } from "./bodies.js";
import { follow } from "./follower.js";
import { addJoint } from "./joints.js";
import { animate } from "./keyframes.js";
import { vector } from "./maths.js";
import { Vehicle } from "./vehicle.js";
import { warningsOf } from "./warnings.js";

const LONGEST_FRAME = 0.1; // s. A slower game slows down, so that it never falls ever further behind.
const RAPIER_BITS = 0xffff; // of a group or a mask; the file has 32

const ridersOf = ({ type, body, wagons }) => (type === "path_follower" ? [body, ...wagons] : []);

/** @typedef {{trigger: RAPIER.RigidBody, visitor: RAPIER.RigidBody, entered: boolean}} Visit */

export class Physics {
  /** Rapier's own world, for forces, rays and all else. @type {RAPIER.World} */
  world;
  /** By name. A body's `userData` is its entry in the scene. @type {Map<string, RAPIER.RigidBody>} */
  bodies = new Map();
  /** By name. @type {Map<string, RAPIER.ImpulseJoint>} */
  joints = new Map();
  /** By the name of the chassis. @type {Map<string, Vehicle>} */
  vehicles = new Map();
  /** What Rapier does otherwise than the file says. @type {{message: string, names: string[]}[]} */
  warnings;

  #ticks = 0;
  #spare = 0; // s that did not fill a tick
  #updates = []; // each has `run`, for before every tick, and the Rapier object that it needs
  #events;
  #hooks;
  #overlaps = new Map(); // how many colliders of a trigger and a visitor touch, by their handles

  /** Starts Rapier, if need be, and builds the scene. @param {import("./read.js").Scene} scene */
  static async create(scene) {
    await (Physics.started ??= RAPIER.init());
    return new Physics(scene);
  }

  /** For when Rapier has started. @param {import("./read.js").Scene} scene */
  constructor(scene) {
    const { gravity, tick_rate, sleep, length_scale, penetration_tolerance } = scene.world;
    this.world = new RAPIER.World(vector(gravity));
    this.world.timestep = 1 / tick_rate;
    this.world.lengthUnit = length_scale;
    if (penetration_tolerance != null) {
      const tuning = this.world.integrationParameters;
      tuning.normalizedAllowedLinearError = penetration_tolerance / length_scale;
    }
    this.#events = new RAPIER.EventQueue(true);
    this.warnings = warningsOf(scene);

    const added = new Map([[null, this.world.createRigidBody(RAPIER.RigidBodyDesc.fixed())]]);
    const led = new Set(scene.controllers.flatMap(ridersOf));
    for (const entry of scene.bodies) {
      const body = addBody(this.world, entry, sleep, led.has(entry));
      added.set(entry, body);
      this.bodies.set(entry.name, body);
      if (!entry.keyframes) continue;
      this.#updates.push({ needs: body, run: animate(body, entry.keyframes, tick_rate) });
    }
    for (const entry of scene.controllers) this.#control(entry, added, tick_rate);
    for (const given of scene.joints) {
      const entry = [...this.vehicles.values()].reduce((it, own) => own.motorised(it), given);
      const links = addJoint(this.world, entry, [added.get(entry.base), added.get(entry.body)]);
      this.joints.set(entry.name, links[0].joint);
      for (const { joint, updates } of links) {
        this.#updates.push(...updates.map((run) => ({ needs: joint, run })));
      }
    }
    this.#filter(scene.bodies.some(({ group }) => group > RAPIER_BITS));
  }

  /** Seconds since the start. */
  get time() {
    return this.#ticks * this.world.timestep;
  }

  /** Runs as many ticks as fit into a frame, and carries the rest over. @returns {Visit[]} */
  advance(seconds) {
    const visits = [];
    this.#spare += Math.min(seconds, Math.max(LONGEST_FRAME, this.world.timestep));
    for (; this.#spare >= this.world.timestep; this.#spare -= this.world.timestep) {
      visits.push(...this.tick());
    }
    return visits;
  }

  /** Runs one tick. @returns {Visit[]} Who entered or left a trigger. */
  tick() {
    for (const { needs, run } of this.#updates) {
      if (needs.isValid() && (needs.isEnabled?.() ?? true)) run(this.#ticks);
    }
    this.world.step(this.#events, this.#hooks);
    this.#ticks++;
    for (const [name, vehicle] of this.vehicles) {
      const chassis = this.bodies.get(name);
      if (chassis.isValid() && chassis.isEnabled()) vehicle.showWheels();
    }
    const visits = [];
    this.#events.drainCollisionEvents((first, second, began) => {
      const [a, b] = [first, second].map((handle) => this.world.getCollider(handle)?.parent());
      if (!a || !b) return; // the game has removed one
      visits.push(...this.#visit(a, b, began), ...this.#visit(b, a, began));
    });
    return visits;
  }

  /** Gives Rapier's memory back. */
  free() {
    this.#events.free();
    this.world.free();
  }

  /** Governors and characters are left to the game. */
  #control(entry, added, rate) {
    if (entry.type === "vehicle") {
      const vehicle = new Vehicle(this.world, entry, added);
      this.vehicles.set(entry.body.name, vehicle);
      this.#updates.push({ needs: added.get(entry.body), run: () => vehicle.update() });
    } else if (entry.type === "path_follower") {
      const riders = ridersOf(entry).map((rider) => added.get(rider));
      const runs = follow(entry, riders, rate);
      this.#updates.push(...runs.map((run, index) => ({ needs: riders[index], run })));
    }
  }

  /** Rapier reports each pair of colliders. A visit lasts from the first of them to the last. */
  #visit(trigger, visitor, entered) {
    if (!trigger.userData?.trigger) return [];
    const pair = `${trigger.handle} ${visitor.handle}`;
    const count = (this.#overlaps.get(pair) ?? 0) + (entered ? 1 : -1);
    if (count) this.#overlaps.set(pair, count);
    else this.#overlaps.delete(pair);
    return count === (entered ? 1 : 0) ? [{ trigger, visitor, entered }] : [];
  }

  /** Groups that fit Rapier's bits are left to it. `wide` ones take a call for each pair. */
  #filter(wide) {
    const { FILTER_CONTACT_PAIRS, FILTER_INTERSECTION_PAIRS } = RAPIER.ActiveHooks;
    const entries = new Map(); // by the collider's handle: Rapier cannot be asked during a step
    this.world.forEachCollider((collider) => {
      const entry = collider.parent().userData;
      entries.set(collider.handle, entry);
      if (wide) collider.setActiveHooks(FILTER_CONTACT_PAIRS | FILTER_INTERSECTION_PAIRS);
      else collider.setCollisionGroups(((entry.group << 16) | (entry.mask & RAPIER_BITS)) >>> 0);
    });
    const meet = (first, second) => {
      const [a, b] = [entries.get(first), entries.get(second)];
      return !a || !b || Boolean(a.group & b.mask && b.group & a.mask);
    };
    this.#hooks = {
      filterContactPair: (a, b) => (meet(a, b) ? RAPIER.SolverFlags.COMPUTE_IMPULSE : null),
      filterIntersectionPair: meet,
    };
  }
}
