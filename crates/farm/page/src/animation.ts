// The selected joint's position, and what it runs into there.

import { computed, effect, signal } from "@preact/signals";
import { Matrix4 } from "three";
import { DEGREE, jointMotion, turns } from "./poses";
import type { Joint, Sweep, Vec2 } from "./protocol";
import { ask, edit, partIn, parts, state } from "./server";
import { selected, step } from "./workspace";

const MILLISECONDS_A_WAY = 2200;

/** Zero is as it was scanned. */
export const position = signal(0);
export const isPlaying = signal(false);
/** The selected joint while a handle holds it. */
export const dragged = signal<Joint | null>(null);
export const sweep = signal<Sweep | null>(null);

const animated = computed(() => (step.value === "Joints" ? (selected.value?.id ?? null) : null));
/** The joint that is shown, if it can move. */
export const joint = computed(() => {
  const own = animated.value === null ? null : (dragged.value ?? selected.value?.joint);
  return own && own.kind !== "fixed" ? own : null;
});
const kind = computed(() => joint.value?.kind);

export function rangeOf({ limits }: Joint): Vec2 {
  return limits ?? [0, 2 * Math.PI];
}

/** How its positions are shown: their unit, and its size in SI. */
export function unitOf(joint: Joint): { unit: string; scale: number } {
  return turns(joint) ? { unit: "°", scale: DEGREE } : { unit: "mm", scale: 1e-3 };
}

export function positionText(joint: Joint, value: number): string {
  return `${Math.round(value / unitOf(joint).scale)}${turns(joint) ? "°" : " mm"}`;
}

/** A joint that was closed at that limit stays so. */
export function withLimit(joint: Joint, end: 0 | 1, value: number): Joint {
  const limits: Vec2 = [...rangeOf(joint)];
  const closed = joint.closed === limits[end] && (end === 0 || limits[0] !== limits[1]) ? value : joint.closed;
  limits[end] = value;
  return { ...joint, limits, closed: Math.min(Math.max(closed, limits[0]), limits[1]) };
}

export function changeJoint(part: number, change: (joint: Joint) => Joint): Promise<boolean> {
  return edit((now) => ({ edit: "joint", part, joint: change(partIn(now, part).joint) }));
}

export function isPast(limit: number | null): boolean {
  return limit !== null && Math.sign(limit) * (position.value - limit) > 1e-4;
}

/** How each part has moved, by its id. */
export const motions = computed(() => {
  const all = new Map<number, Matrix4>();
  parts.value.forEach((part, index) => {
    const own = part.id === animated.value ? (joint.value ?? part.joint) : part.joint;
    const led = own.mimic && own.mimic[0] === animated.value ? own.mimic[1] * position.value + own.mimic[2] : 0;
    const motion = jointMotion(own, part.id === animated.value ? position.value : led);
    all.set(part.id, index === 0 ? new Matrix4() : motion.premultiply(all.get(own.parent) ?? new Matrix4()));
  });
  return all;
});

effect(() => {
  void [animated.value, kind.value];
  position.value = 0;
  isPlaying.value = false;
});

effect(() => {
  void state.value;
  sweep.value = null;
  if (animated.value === null || !kind.value) return;
  let isWanted = true;
  void ask<Sweep>(`sweep/${animated.value}`).then((found) => {
    if (isWanted) sweep.value = found ?? null;
  });
  return () => {
    isWanted = false;
  };
});

let way = -1;

effect(() => {
  if (!isPlaying.value) return;
  let last = performance.now();
  let frame = requestAnimationFrame(function advance() {
    const [now, [lower, upper]] = [performance.now(), joint.value ? rangeOf(joint.value) : [0, 0]];
    const next = position.value + (way * (upper - lower) * Math.min(now - last, 200)) / MILLISECONDS_A_WAY;
    way = next >= upper ? -1 : next <= lower ? 1 : way;
    position.value = Math.min(Math.max(next, lower), upper);
    last = now;
    frame = requestAnimationFrame(advance);
  });
  return () => cancelAnimationFrame(frame);
});
