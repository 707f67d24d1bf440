// Clicks in the view. A drag belongs to the camera or to a handle.

import { computed, signal } from "@preact/signals";
import { Line3, Vector3 } from "three";
import { vector } from "../poses";
import type { Line, Vec2 } from "../protocol";
import { chosen, corners, isSeeThrough, tool } from "../workspace";
import { gizmo } from "./gizmo";
import { faceAt } from "./models";
import { camera, canvas, fromPixel, pixelOf, size, toPixel, viewPose } from "./stage";

/** In pixels. */
const CLICK_SLOP = 4;
const SNAP_REACH = 12;

export const cursor = signal<Vec2 | null>(null);

/** The line that a click would pick. One that lies behind the surface gives way to one on it. */
export const hovered = computed<Line | null>(() => {
  if (tool.value?.picks !== "line" || !cursor.value) return null;
  const at = new Vector3(...cursor.value, 0);
  const rated = tool.value.lines.map((line) => {
    const drawn = new Line3(...line.map((end) => new Vector3(...toPixel(vector(end)), 0)));
    const share = drawn.distance() > 0 ? drawn.closestPointToPointParameter(at, true) : 0;
    return {
      line,
      cost: drawn.at(share, new Vector3()).distanceTo(at),
      point: vector(line[0]).lerp(vector(line[1]), share),
    };
  });
  const near = rated.filter(({ cost }) => cost < SNAP_REACH);
  const face = near.length > 1 && !isSeeThrough.value ? faceAt(cursor.value) : null;
  for (const one of near) {
    const behind = face ? one.point.sub(vector(face.point)).dot(camera.getWorldDirection(new Vector3())) : 0;
    if (behind > 0.03 * size.value) one.cost += SNAP_REACH;
  }
  return near.sort((a, b) => a.cost - b.cost)[0]?.line ?? null;
});

function isNear(a: Vec2, b: Vec2, reach: number): boolean {
  return Math.hypot(a[0] - b[0], a[1] - b[1]) <= reach;
}

export function finishOutline(): void {
  const [held, drawn] = [tool.value, corners.value];
  if (held?.picks !== "outline" || drawn.length < 3) return;
  tool.value = null;
  const flat = drawn.map((corner) => corner.clone().applyMatrix4(camera.matrixWorldInverse));
  held.done(
    viewPose(),
    flat.map(({ x, y }) => [x, y]),
  );
}

function click(pixel: Vec2): void {
  const held = tool.value;
  cursor.value = pixel;
  if (held?.picks === "outline") {
    // The first corner closes it, and so does a double click.
    const ends = [corners.value[0], corners.value.at(-1)];
    if (ends.some((end, index) => end && isNear(toPixel(end), pixel, index ? 2 : 9))) finishOutline();
    else corners.value = [...corners.value, fromPixel(pixel)];
  } else if (held?.picks === "line") {
    const line = hovered.value;
    if (!line) return;
    tool.value = null;
    held.done(line);
  } else {
    const face = faceAt(pixel);
    if (!face) return;
    tool.value = null;
    if (held) held.done(face);
    else chosen.value = face.part;
  }
}

let pressed: Vec2 | null = null;

canvas.addEventListener("pointerdown", (event) => {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  pressed = event.button === 0 && !gizmo.axis ? pixelOf(event) : null;
});
canvas.addEventListener("pointerup", (event) => {
  if (pressed && isNear(pressed, pixelOf(event), CLICK_SLOP)) click(pressed);
  pressed = null;
});
canvas.addEventListener("pointermove", (event) => {
  cursor.value = pixelOf(event);
});
