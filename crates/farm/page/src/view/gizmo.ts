// The arrows, rings and boxes that move a handle, and the keys that do the same in small steps.

import { effect } from "@preact/signals";
import { Object3D, Quaternion, Vector3 } from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import { DEGREE, poseOf, turnAbout, vector } from "../poses";
import type { Vec3 } from "../protocol";
import { type Change, type Handle, handle, mode, tool } from "../workspace";
import { camera, canvas, orbit, redraw, scene } from "./stage";

const grip = new Object3D();
export const gizmo = new TransformControls(camera, canvas);
gizmo.setSize(0.9);
scene.add(grip, gizmo.getHelper());

function changeOf({ origin }: Handle, turn: Quaternion, shift: Vector3, stretch: Vector3): Change {
  const factors = stretch.toArray().map((factor) => Math.max(factor, 0.02)) as Vec3;
  return { motion: poseOf(turnAbout(vector(origin), turn, shift)), stretch: factors };
}

function dragSoFar(held: Handle): Change {
  return changeOf(held, grip.quaternion, grip.position.clone().sub(vector(held.origin)), grip.scale);
}

function reset(): void {
  grip.position.set(...(handle.peek()?.origin ?? [0, 0, 0]));
  grip.quaternion.identity();
  grip.scale.setScalar(1);
  redraw();
}

/** By so many millimetres or degrees along an axis. */
export function nudge(axis: number, steps: number): void {
  const [held, along] = [handle.value, new Vector3().setComponent(axis, 1)];
  if (!held || !mode.value) return;
  const amount = (wanted: string, unit: number) => (mode.value === wanted ? steps * unit : 0);
  const turn = new Quaternion().setFromAxisAngle(along, amount("rotate", DEGREE));
  const stretch = new Vector3(1, 1, 1).addScaledVector(along, amount("scale", 1e-3) / vector(held.size).dot(along));
  void held.commit(changeOf(held, turn, along.multiplyScalar(amount("translate", 1e-3)), stretch));
}

gizmo.addEventListener("change", redraw);
gizmo.addEventListener("objectChange", () => handle.value?.preview(dragSoFar(handle.value)));
gizmo.addEventListener("mouseDown", () => {
  orbit.enabled = false;
});
gizmo.addEventListener("mouseUp", async () => {
  orbit.enabled = true;
  const held = handle.value;
  await held?.commit(dragSoFar(held));
  held?.preview(null);
  reset();
});

effect(() => {
  if (handle.value && mode.value && !tool.value) gizmo.attach(grip).setMode(mode.value);
  else gizmo.detach();
  reset();
});
