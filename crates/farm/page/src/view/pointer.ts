// Clicks in the view. A drag belongs to the camera or to a handle.

import { computed, signal } from "@preact/signals";
import { Line3, Vector3 } from "three";
import { vector } from "../poses";
import type { Line, Vec2 } from "../protocol";
import { chosen, corners, isSeeThrough, step, tool } from "../workspace";
import { gizmo } from "./gizmo";
import { faceAt } from "./models";
import { camera, canvas, fromPixel, pixelOf, size, toPixel, viewPose } from "./stage";

/** In pixels. */
const CLICK_SLOP = 4;
const SNAP_REACH = 20;
const STROKE_STEP = 14;

let pressed: Vec2 | null = null;
let isStroking = false;

export const cursor = signal<Vec2 | null>(null);

/** The line that a click would pick. An edge that the surface hides takes the X-ray. */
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
  const face = near.length > 0 && tool.value.isOnSurface && !isSeeThrough.value ? faceAt(cursor.value) : null;
  const ahead = camera.getWorldDirection(new Vector3());
  const shown = near.filter(({ point }) => !face || point.sub(vector(face.point)).dot(ahead) < 0.06 * size.value);
  return shown.sort((a, b) => a.cost - b.cost)[0]?.line ?? null;
});

function isNear(a: Vec2, b: Vec2, reach: number): boolean {
  return Math.hypot(a[0] - b[0], a[1] - b[1]) <= reach;
}

/** An outline that is refused comes back, to be mended. */
export async function finishOutline(): Promise<void> {
  const [held, drawn, view] = [tool.value, corners.value, viewPose()];
  if (held?.picks !== "outline" || drawn.length < 3) return;
  tool.value = null;
  const flat = drawn.map((corner) => corner.clone().applyMatrix4(camera.matrixWorldInverse));
  const isCut = await held.done(
    view,
    flat.map(({ x, y }) => [x, y]),
  );
  if (isCut || tool.value || step.value !== "Segment") return;
  tool.value = held;
  corners.value = drawn;
}

/** With the button held, corners follow the hand until it is back at the first. */
function stroke(from: Vec2, to: Vec2): void {
  const [first, last] = [corners.value[0], corners.value.at(-1)];
  if (isNear(from, to, CLICK_SLOP) && !isStroking) return;
  isStroking = true;
  if (!first || !last) corners.value = [fromPixel(from)];
  else if (corners.value.length > 4 && isNear(toPixel(first), to, STROKE_STEP)) void finishOutline();
  else if (!isNear(toPixel(last), to, STROKE_STEP)) corners.value = [...corners.value, fromPixel(to)];
}

function click(pixel: Vec2): void {
  const held = tool.value;
  cursor.value = pixel;
  if (held?.picks === "outline") {
    // The first corner closes it, and so does a double click.
    const ends = [corners.value[0], corners.value.at(-1)];
    if (ends.some((end, index) => end && isNear(toPixel(end), pixel, index ? 2 : 9))) void finishOutline();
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

canvas.addEventListener("pointerdown", (event) => {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  pressed = event.button === 0 && !gizmo.axis ? pixelOf(event) : null;
});
canvas.addEventListener("pointerup", (event) => {
  if (pressed && !isStroking && isNear(pressed, pixelOf(event), CLICK_SLOP)) click(pressed);
  pressed = null;
  isStroking = false;
});
canvas.addEventListener("pointermove", (event) => {
  cursor.value = pixelOf(event);
  if (pressed && tool.value?.picks === "outline") stroke(pressed, cursor.value);
});
