// One Rapier joint with six freedoms. Every joint of the file is made of one or more of these.
import RAPIER from "@dimforge/rapier3d-compat";
import { MathUtils } from "three";
import { toLocal, toWorld, vector } from "./maths.js";

export const FREE = {};
export const LOCKED = { limit: [0, 0] };
export const isLocked = ({ limit }) => limit?.[0] === 0 && limit[1] === 0;

const { AccelerationBased, ForceBased } = RAPIER.MotorModel;
const TURN = 2 * Math.PI;
const RIGID = 1e8; // a motor's gain, so high that only its greatest force holds it back
const ENDLESS = 1e9; // m: a rope's length, until a limit gives it one
const SERVO_TICKS = 2; // in which a servo closes its last gap: in one, it would chatter

export class Link {
  /** What must run before each tick. @type {(() => void)[]} */
  updates = [];
  #joints = [];

  /**
   * @param {RAPIER.World} world
   * @param {RAPIER.RigidBody[]} ends The base and the body.
   * @param {import("./maths.js").Pose[]} frames Theirs, in the world.
   * @param {object[]} freedoms Along the X, Y and Z of the base's frame, then about them.
   * @param {boolean} [radial] The first freedom is the distance between the frames instead.
   */
  constructor(world, ends, frames, freedoms, radial = false) {
    Object.assign(this, { world, ends, radial });
    this.frames = frames.map((frame, end) => toLocal(ends[end], frame));
    const locks = freedoms.reduce((mask, freedom, axis) => mask | (isLocked(freedom) << axis), 0);
    this.joint = this.#create(locks);
    freedoms.forEach((freedom, axis) => isLocked(freedom) || this.#fit(axis, freedom));
  }

  /** Moves the base's frame, which is given as seen from the base. */
  moveBase(frame) {
    this.frames[0] = frame;
    for (const joint of this.#joints) joint.setLocalFrame1(frame.position, frame.rotation);
  }

  #fit(axis, { limit, motor, spring }) {
    const { raw } = this.world.impulseJoints; // Rapier's typed joints reach only some axes
    if (limit && (axis < 3 || limit[1] - limit[0] < TURN)) {
      raw.jointSetLimits(this.joint.handle, axis, ...limit);
    }
    if (motor) this.#drive(axis, motor);
    if (spring) {
      // To Rapier a spring is a motor, and an axis has only one.
      const { handle } = motor ? this.#create(0) : this.joint;
      const { stiffness, damping = 0, rest } = spring;
      raw.jointConfigureMotorModel(handle, axis, ForceBased);
      raw.jointConfigureMotor(handle, axis, rest ?? this.measure(axis), 0, stiffness, damping);
    }
  }

  /** The offset along an axis, or the angle about it, in the turn that is closest to `near`. */
  measure(axis, near = 0) {
    const [base, body] = this.frames.map((frame, end) => toWorld(this.ends[end], frame));
    const back = base.rotation.invert();
    const gap = body.position.sub(base.position).applyQuaternion(back);
    if (axis < 3) return this.radial ? gap.length() : gap.getComponent(axis);
    const turn = back.multiply(body.rotation);
    const angle = 2 * Math.atan2(turn.toArray()[axis - 3], turn.w);
    return angle + TURN * Math.round((near - angle) / TURN);
  }

  /** `motor` is read before each tick, as a vehicle changes it. */
  #drive(axis, motor) {
    const [{ raw }, { handle }] = [this.world.impulseJoints, this.joint];
    raw.jointConfigureMotorModel(handle, axis, AccelerationBased);
    let value = 0;
    const servo = ({ speed, target }) => {
      value = this.measure(axis, value);
      const wanted = (target - value) / (SERVO_TICKS * this.world.timestep);
      return MathUtils.clamp(wanted, -Math.abs(speed), Math.abs(speed));
    };
    this.updates.push(() => {
      const now = motor.target == null ? motor.speed : servo(motor);
      raw.jointSetMotorMaxForce(handle, axis, motor.max_force);
      raw.jointConfigureMotorVelocity(handle, axis, now, RIGID);
      if (now && motor.max_force) for (const end of this.ends) end.wakeUp();
    });
  }

  #create(locks) {
    const [base, body] = this.frames;
    const data = this.radial
      ? RAPIER.JointData.rope(ENDLESS, base.position, body.position)
      : RAPIER.JointData.generic(base.position, body.position, vector([1, 0, 0]), locks);
    const joint = this.world.createImpulseJoint(data, ...this.ends, false);
    joint.setFrameX1(base.rotation);
    joint.setFrameX2(body.rotation);
    this.#joints.push(joint);
    return joint;
  }
}
