// What the user is looking at and holding. None of it is part of the work.

import { computed, effect, signal } from "@preact/signals";
import type { Vector3 } from "three";
import type { Face, Line, Pose, Vec2, Vec3 } from "./protocol";
import { parts } from "./server";

export const STEPS = ["Align", "Segment", "Joints", "Physics", "Export"] as const;
export type Step = (typeof STEPS)[number];

/** What the next clicks in the view do. Without one, they select. */
export type Tool = { name: string; hint: string } & (
  | { picks: "face"; done: (face: Face) => void }
  | { picks: "line"; lines: Line[]; isOnSurface: boolean; done: (line: Line) => void }
  | { picks: "outline"; done: (view: Pose, outline: Vec2[]) => Promise<boolean> }
);

export type Mode = "translate" | "rotate" | "scale";
/** A rigid motion, and factors for the sides. */
export type Change = { motion: Pose; stretch: Vec3 };
/** Something that the arrows and rings in the view, and the arrow keys, can change. */
export type Handle = {
  origin: Vec3;
  size: Vec3;
  preview: (change: Change | null) => void;
  commit: (change: Change) => Promise<unknown>;
};

export const step = signal<Step>(STEPS.find((name) => `#${name}` === location.hash) ?? "Align");
export const chosen = signal<number | null>(null);
export const hidden = signal<ReadonlySet<number>>(new Set());
export const isSeeThrough = signal(false);
export const tool = signal<Tool | null>(null);
/** The corners of the outline that is being drawn. */
export const corners = signal<Vector3[]>([]);
export const handle = signal<Handle | null>(null);
export const mode = signal<Mode | null>(null);
/** The recorded frame that is shown in place of the view. */
export const shownFrame = signal<string | null>(null);

/** The base has no joint, so that step starts with the first part that has. */
export const selected = computed(() => {
  const offered = parts.value.slice(step.value === "Joints" ? 1 : 0);
  return offered.find((part) => part.id === chosen.value) ?? offered[0] ?? null;
});

export function toggleHidden(id: number): void {
  const ids = new Set(hidden.value);
  if (!ids.delete(id)) ids.add(id);
  hidden.value = ids;
}

/** Picking the tool that is in hand puts it down. */
export function take(wanted: Tool): void {
  tool.value = tool.value?.name === wanted.name ? null : wanted;
}

effect(() => {
  history.replaceState(null, "", `#${step.value}`);
  tool.value = null;
  mode.value = null;
  shownFrame.value = null;
});

effect(() => {
  if (tool.value?.picks !== "outline") corners.value = [];
});

// A new part may get the number of one that has gone.
effect(() => {
  const ids = parts.value.map((part) => part.id);
  hidden.value = new Set([...hidden.peek()].filter((id) => ids.includes(id)));
});
