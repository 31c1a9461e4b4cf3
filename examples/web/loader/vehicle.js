// A vehicle: on Rapier's own ray-cast wheels, or on the motors of wheel joints.
import RAPIER from "@dimforge/rapier3d-compat";
import { MathUtils, Quaternion } from "three";
import { poseNow, quaternion, toLocal, toWorld, vector } from "./maths.js";

const AIR_DENSITY = 1.225; // kg/m³
const FAST = 1e3; // rad/s that a driven wheel's motor heads for: only its torque holds it back
const HARDEST = 200; // m/s², times the vehicle's mass: the most that one spring pushes with
const CORNERING = 0.6; // of the grip, where the file leaves the hardest turn open
const RATE = 2 * Math.PI * 1.6; // rad/s of a spring that the file leaves open
const LEAST_SHARE = 0.1; // of an even share of the weight, that such a spring is made for

export class Vehicle {
  /** From -1, full reverse, to 1. */
  throttle;
  /** From 0 to 1. */
  brake;
  /** From -1 to 1, which is left. */
  steering;
  /** The controller's entry in the scene. */
  entry;

  #world;
  #chassis;
  #rays; // Rapier's controller
  #tires; // each with its `motors` if it is jointed, or else its `index` among the rays
  #axes; // in the chassis' frame
  #wheelbase;
  #lock = 0; // `steering`, eased

  /**
   * @param {RAPIER.World} world
   * @param {object} entry One of a Scene's controllers.
   * @param {Map<object, RAPIER.RigidBody>} bodies By their entries.
   */
  constructor(world, entry, bodies) {
    const { throttle, brake, steering } = entry;
    Object.assign(this, { entry, throttle, brake, steering });
    [this.#world, this.#chassis] = [world, bodies.get(entry.body)];
    const [forward, up] = [entry.forward, entry.up].map((axis) => vector(axis).normalize());
    this.#axes = { forward, up, left: up.clone().cross(forward) };
    this.#rays = world.createVehicleController(this.#chassis);
    this.#rays.indexUpAxis = up.toArray().findIndex((part) => Math.abs(part) > 0.5);
    this.#tires = entry.tires.map((tire) =>
      tire.joint ? this.#jointed(tire, bodies.get(tire.joint.body)) : this.#ray(tire, bodies),
    );
    const places = this.#tires.map(({ hub }) => hub.dot(forward));
    this.#wheelbase = Math.max(...places) - Math.min(...places);
  }

  /** Forward, in m/s. */
  get speed() {
    return this.#inWorld(this.#axes.forward).dot(this.#chassis.linvel());
  }

  /** One of the Scene's joints, with this vehicle's motors if it holds one of its wheels. */
  motorised(joint) {
    const { steers, motors } = this.#tires.find((tire) => tire.joint === joint) ?? {};
    if (!motors) return joint;
    const steer = steers ? { ...joint.steer, motor: motors.steer } : joint.steer;
    return { ...joint, steer, spin: { ...joint.spin, motor: motors.spin } };
  }

  /** `Physics` calls it before each tick. */
  update() {
    const [{ entry, speed }, chassis, tick] = [this, this.#chassis, this.#world.timestep];
    const turn = entry.steer_time ? tick / entry.steer_time : 2;
    this.#lock += MathUtils.clamp(this.steering - this.#lock, -turn, turn);
    const cornering = entry.cornering ?? CORNERING * entry.grip * this.#gravity;
    const safe = Math.atan2(cornering * this.#wheelbase, speed * speed);
    const angle = this.#lock * Math.min(entry.steer_angle, safe);
    if (this.throttle) chassis.wakeUp();
    if (!chassis.isSleeping()) {
      for (const tire of this.#tires) this.#work(tire, speed, tire.steers ? angle : 0);
      const velocity = vector([0, 0, 0]).copy(chassis.linvel());
      const drag = (AIR_DENSITY * entry.drag_coefficient * entry.frontal_area) / 2;
      chassis.applyImpulse(velocity.multiplyScalar(-drag * velocity.length() * tick), false);
      const groups = chassis.numColliders() ? chassis.collider(0).collisionGroups() : undefined;
      this.#rays.updateVehicle(tick, RAPIER.QueryFilterFlags.EXCLUDE_SENSORS, groups);
    }
  }

  /** `Physics` calls it after each tick. */
  showWheels() {
    const { up, left } = this.#axes;
    const rays = this.#rays;
    for (const { shown, start, hub, travel, index, radius, spin } of this.#tires) {
      if (!shown?.isValid()) continue;
      spin.angle += (this.speed / radius) * this.#world.timestep;
      const turn = new Quaternion().setFromAxisAngle(up, rays.wheelSteering(index));
      turn.multiply(new Quaternion().setFromAxisAngle(left, spin.angle));
      const lift = MathUtils.clamp(travel[1] - rays.wheelSuspensionLength(index), ...travel);
      const position = start.position.clone().sub(hub).applyQuaternion(turn).add(hub);
      const pose = toWorld(this.#chassis, {
        position: position.addScaledVector(up, lift),
        rotation: turn.multiply(start.rotation),
      });
      shown.setTranslation(pose.position, false);
      shown.setRotation(pose.rotation, false);
    }
  }

  get #gravity() {
    return vector([0, 0, 0]).copy(this.#world.gravity).length() * this.#chassis.gravityScale();
  }

  /** Sets one tire's drive, brake and angle. */
  #work({ radius, drives, brakes, motors, index }, speed, angle) {
    const { entry, throttle } = this;
    const share = (duty) => 1 / entry.tires.filter((tire) => tire[duty]).length;
    const limit = throttle < 0 ? entry.reverse_speed : (entry.speed_limit ?? Infinity);
    const most = Math.min(entry.torque / radius, (entry.power ?? Infinity) / Math.abs(speed) || 0);
    const drive = drives && Math.sign(throttle) * speed < limit ? most * share("drives") : 0;
    const weight = (this.#chassis.mass() * this.#gravity) / entry.tires.length;
    const braking = brakes ? (this.brake * entry.brake_torque * share("brakes")) / radius : 0;
    const holding = braking + entry.rolling_resistance * Math.abs(weight);
    const pull = Math.sign(throttle) * Math.max(Math.abs(throttle) * drive - holding, 0);
    if (motors) {
      const max_force = radius * (Math.abs(pull) || holding);
      Object.assign(motors.spin, { speed: Math.sign(pull) * motors.sense * FAST, max_force });
      motors.steer.target = angle;
      return;
    }
    this.#rays.setWheelEngineForce(index, pull); // Rapier brakes only a wheel that has none
    this.#rays.setWheelBrake(index, holding * this.#world.timestep);
    this.#rays.setWheelSteering(index, angle);
  }

  #jointed(tire, wheel) {
    const { joint, radius } = tire;
    const axle = vector(joint.axle).applyQuaternion(quaternion(joint.rotation));
    const strength = this.#chassis.mass() * Math.max(this.#gravity, 1) * radius;
    const motors = {
      spin: { speed: 0, max_force: 0 },
      steer: { speed: FAST, max_force: strength, target: 0 },
      sense: Math.sign(axle.dot(this.#inWorld(this.#axes.left))),
    };
    return { ...tire, motors, hub: this.#within(wheel).position };
  }

  /** The ray starts at the top of the travel. Rapier's spring is for each kilogram of chassis. */
  #ray(tire, bodies) {
    const { up, left } = this.#axes;
    const [rays, mass] = [this.#rays, this.#chassis.mass()];
    const carried = mass * this.#shareOf(tire);
    const { stiffness, damping, rest } = tire.spring ?? {
      stiffness: carried * RATE * RATE,
      damping: carried * RATE,
      rest: -this.#gravity / (RATE * RATE),
    };
    const [index, hub, top] = [rays.numWheels(), vector(tire.position), tire.travel[1]];
    const [down, right] = [up, left].map((axis) => axis.clone().negate());
    const length = top - (rest ?? 0);
    rays.addWheel(hub.clone().addScaledVector(up, top), down, right, length, tire.radius);
    rays.setWheelSuspensionStiffness(index, stiffness / mass);
    rays.setWheelSuspensionCompression(index, (damping ?? 0) / mass);
    rays.setWheelSuspensionRelaxation(index, (damping ?? 0) / mass);
    rays.setWheelMaxSuspensionTravel(index, length + tire.radius);
    rays.setWheelMaxSuspensionForce(index, HARDEST * mass);
    rays.setWheelFrictionSlip(index, this.entry.grip);
    const shown = tire.body && bodies.get(tire.body);
    return { ...tire, index, hub, shown, start: shown && this.#within(shown), spin: { angle: 0 } };
  }

  /** Of the weight, by the lever rule along and across. It is exact for tires in matching pairs. */
  #shareOf(tire) {
    const { tires } = this.entry;
    const arm = (own) => vector(own.position).sub(this.#chassis.localCom());
    let share = 1 / tires.length;
    for (const axis of [this.#axes.forward, this.#axes.left]) {
      const arms = tires.map((own) => arm(own).dot(axis));
      const mean = arms.reduce((sum, it) => sum + it) / arms.length;
      const spread = arms.reduce((sum, it) => sum + (it - mean) ** 2, 1e-9);
      share -= (mean * (arm(tire).dot(axis) - mean)) / spread;
    }
    return Math.max(share, LEAST_SHARE / tires.length);
  }

  #within(body) {
    return toLocal(this.#chassis, poseNow(body));
  }

  #inWorld(axis) {
    return axis.clone().applyQuaternion(this.#chassis.rotation());
  }
}
