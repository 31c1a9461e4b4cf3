// The file's lists of numbers as three.js's vectors, which Rapier takes too. No DOM is needed.
import { Matrix3, Matrix4, Quaternion, Vector3 } from "three";

export const vector = (numbers) => new Vector3().fromArray(numbers);
export const quaternion = (numbers) => new Quaternion().fromArray(numbers).normalize();

/** @typedef {{position: Vector3, rotation: Quaternion}} Pose */

/** The pose of an entry of the scene; of null, the world's. @returns {Pose} */
export const poseOf = (entry) => ({
  position: vector(entry?.position ?? [0, 0, 0]),
  rotation: quaternion(entry?.rotation ?? [0, 0, 0, 1]),
});

/** That of a Rapier body. @returns {Pose} */
export const poseNow = (body) => toWorld(body, poseOf(null));

/** `pose`, which is in the world, as seen from a Rapier body. @returns {Pose} */
export function toLocal(body, pose) {
  const back = rotationOf(body).invert();
  const position = pose.position.clone().sub(body.translation()).applyQuaternion(back);
  return { position, rotation: back.multiply(pose.rotation) };
}

/** `pose`, which is glued to a Rapier body, in the world. @returns {Pose} */
export function toWorld(body, pose) {
  const turn = rotationOf(body);
  const position = pose.position.clone().applyQuaternion(turn).add(body.translation());
  return { position, rotation: turn.multiply(pose.rotation) };
}

function rotationOf(body) {
  const { x, y, z, w } = body.rotation();
  return new Quaternion(x, y, z, w);
}

/** The rotation that takes X to `x`, and Z as near to `z` as it can. */
export function facing(x, z) {
  const ahead = x.clone().normalize();
  const left = z.clone().cross(ahead);
  if (left.lengthSq() < 1e-12) return new Quaternion().setFromUnitVectors(vector([1, 0, 0]), ahead);
  const axes = new Matrix4().makeBasis(ahead, left.normalize(), ahead.clone().cross(left));
  return new Quaternion().setFromRotationMatrix(axes);
}

// Each sweep squares the error, so this many reach a float's precision.
const JACOBI_SWEEPS = 6;

/**
 * The principal moments and axes of an inertia tensor, by Jacobi's rotations.
 * @param {number[][]} tensor
 * @returns {{moments: Vector3, axes: Quaternion}}
 */
export function principal(tensor) {
  const inertia = new Matrix3().fromArray(tensor.flat());
  const at = (row, column) => inertia.elements[3 * column + row];
  const axes = new Quaternion();
  for (let turns = 0; turns < 3 * JACOBI_SWEEPS; turns++) {
    const [about, i, j] = [turns % 3, (turns + 1) % 3, (turns + 2) % 3];
    if (!at(i, j)) continue;
    const angle = Math.atan((2 * at(i, j)) / (at(i, i) - at(j, j))) / 2; // makes at(i, j) zero
    const turn = new Quaternion().setFromAxisAngle(new Vector3().setComponent(about, 1), angle);
    const matrix = new Matrix3().setFromMatrix4(new Matrix4().makeRotationFromQuaternion(turn));
    inertia.multiply(matrix).premultiply(matrix.transpose());
    axes.multiply(turn);
  }
  return { moments: new Vector3(at(0, 0), at(1, 1), at(2, 2)), axes };
}
