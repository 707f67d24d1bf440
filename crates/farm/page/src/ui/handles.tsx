// Controls that several steps share for moving things.

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { anglesOf, DEGREE, poseFrom } from "../poses";
import type { Face, Pose, Side } from "../protocol";
import { nudge } from "../view/gizmo";
import { type Handle, handle, type Mode, mode, take, tool } from "../workspace";
import { Action, VectorRow } from "./controls";
import { useKey } from "./keys";

const MODES: [Mode, string, string][] = [
  ["translate", "Move", "W"],
  ["rotate", "Turn", "E"],
  ["scale", "Resize", "R"],
];
const NUDGES: [string, number, number][] = [
  ["PageUp", 0, 1],
  ["PageDown", 0, -1],
  ["ArrowRight", 1, 1],
  ["ArrowLeft", 1, -1],
  ["ArrowUp", 2, 1],
  ["ArrowDown", 2, -1],
];

function Nudge({ keys, axis, steps }: { keys: string; axis: number; steps: number }): null {
  useKey(keys, () => nudge(axis, steps));
  useKey(`Shift+${keys}`, () => nudge(axis, 10 * steps));
  return null;
}

/** Puts `held` into the view, anew whenever `version` changes. */
export function HandleModes({
  held,
  version,
  canResize,
}: {
  held: Handle;
  version: unknown;
  canResize?: boolean;
}): JSX.Element {
  // Not with every render: a new handle in the middle of a drag would end it.
  useLayoutEffect(() => {
    handle.value = held;
    return () => {
      handle.value = null;
    };
  }, [version]);
  const choose = (wanted: Mode) => {
    tool.value = null;
    mode.value = mode.value === wanted ? null : wanted;
  };
  return (
    <div class="buttons">
      {MODES.slice(0, canResize ? 3 : 2).map(([one, name, keys]) => (
        <Action key={one} keys={keys} pressed={mode.value === one} run={() => choose(one)}>
          {name}
        </Action>
      ))}
      {mode.value && NUDGES.map(([keys, axis, steps]) => <Nudge key={keys} keys={keys} axis={axis} steps={steps} />)}
    </div>
  );
}

export function PoseRows({ pose, set }: { pose: Pose; set: (change: (old: Pose) => Pose) => unknown }): JSX.Element {
  return (
    <>
      <VectorRow
        label="Position"
        unit="mm"
        scale={1e-3}
        value={pose.translation}
        set={(change) => set((old) => ({ ...old, translation: change(old.translation) }))}
      />
      <VectorRow
        label="Rotation"
        unit="°"
        scale={DEGREE}
        value={anglesOf(pose)}
        set={(change) => set((old) => poseFrom(old.translation, change(anglesOf(old))))}
      />
    </>
  );
}

export function FaceButtons({ done }: { done: (face: Face, side: Side) => unknown }): JSX.Element {
  const button = (side: Side, name: string, keys: string, hint: string) => (
    <Action
      keys={keys}
      pressed={tool.value?.name === side}
      run={() => take({ name: side, hint, picks: "face", done: (face) => done(face, side) })}
    >
      {name}
    </Action>
  );
  return (
    <div class="buttons">
      {button("bottom", "Pick bottom", "B", "Click the face that it stands on")}
      {button("front", "Pick front", "N", "Click the face that is its front")}
    </div>
  );
}
