import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import type { Joint, Pose, Vec3 } from "./protocol";

export const DEGREE = Math.PI / 180;

export function vector(values: Vec3): Vector3 {
  return new Vector3(...values);
}

export function matrixOf({ rotation, translation }: Pose): Matrix4 {
  return new Matrix4().compose(vector(translation), new Quaternion(...rotation), new Vector3(1, 1, 1));
}

export function poseOf(matrix: Matrix4): Pose {
  const { x, y, z, w } = new Quaternion().setFromRotationMatrix(matrix).normalize();
  return { rotation: [x, y, z, w], translation: new Vector3().setFromMatrixPosition(matrix).toArray() };
}

/** Roll, pitch and yaw, as in a URDF. */
export function anglesOf(pose: Pose): Vec3 {
  const { x, y, z } = new Euler().setFromQuaternion(new Quaternion(...pose.rotation), "ZYX");
  return [x, y, z];
}

export function poseFrom(translation: Vec3, angles: Vec3): Pose {
  return poseOf(new Matrix4().makeRotationFromEuler(new Euler(...angles, "ZYX")).setPosition(...translation));
}

/** The motion that takes one pose to another. */
export function motionBetween(from: Pose, to: Pose): Pose {
  return poseOf(matrixOf(to).multiply(matrixOf(from).invert()));
}

export function turnAbout(point: Vector3, turn: Quaternion, shift = new Vector3()): Matrix4 {
  const fixed = point.clone().sub(point.clone().applyQuaternion(turn));
  return new Matrix4().makeRotationFromQuaternion(turn).setPosition(fixed.add(shift));
}

export function turns(joint: Joint): boolean {
  return joint.kind === "revolute" || joint.kind === "screw";
}

export function jointMotion(joint: Joint, position: number): Matrix4 {
  const axis = vector(joint.axis);
  const advance = { fixed: 0, revolute: 0, prismatic: 1, screw: joint.pitch / (2 * Math.PI) }[joint.kind];
  const turn = new Quaternion().setFromAxisAngle(axis, turns(joint) ? position : 0);
  return turnAbout(vector(joint.point), turn, axis.multiplyScalar(advance * position));
}
