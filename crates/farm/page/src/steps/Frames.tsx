// Posing the object on recorded frames, which makes them training data.

import type { JSX, TargetedPointerEvent } from "preact";
import { Matrix4 } from "three";
import { unitOf } from "../animation";
import { matrixOf, poseOf } from "../poses";
import type { Posed, State } from "../protocol";
import { askBytes, edit, send, state } from "../server";
import { Action, Choice, NumberField, Row, Section } from "../ui/controls";
import { PoseRows } from "../ui/handles";
import { shownFrame } from "../workspace";

export function FramePicture({ name }: { name: string }): JSX.Element {
  const path = `pictures/${state.value?.revision}/${encodeURIComponent(name)}`;
  const pose = ({
    currentTarget: { naturalWidth, naturalHeight, width, height },
    offsetX,
    offsetY,
  }: TargetedPointerEvent<HTMLImageElement>) => {
    const scale = Math.max(naturalWidth / width, naturalHeight / height);
    const [x, y] = [
      (offsetX - width / 2) * scale + naturalWidth / 2,
      (offsetY - height / 2) * scale + naturalHeight / 2,
    ];
    return edit({ edit: "pose_on_frame", frame: name, pixel: [x, y] });
  };
  // Asking again shows why it has failed.
  return (
    <img
      class="frame"
      src={`/api/${path}`}
      alt={`The frame ${name}`}
      draggable={false}
      onPointerUp={pose}
      onError={() => askBytes(path)}
    />
  );
}

function Adjusting({ now, frame, posed }: { now: State; frame: string; posed: Posed }): JSX.Element {
  const adjust = (change: (old: Posed) => Posed | null, refine = false) =>
    edit((now) => ({ edit: "adjust_pose", frame, posed: change(now.work.posed[frame] ?? posed), refine }));
  const turned = (old: Posed) => ({
    ...old,
    pose: poseOf(matrixOf(old.pose).multiply(new Matrix4().makeRotationZ(Math.PI / 2))),
  });
  return (
    <>
      <div class="buttons">
        <Action keys="R" run={() => adjust((old) => old, true)} title="Fit it to the depth, from where it is">
          Refine
        </Action>
        <Action keys="E" run={() => adjust(turned)} title="By a quarter">
          Turn
        </Action>
        <Action run={() => adjust(() => null)} title="Leave this frame unlabelled">
          Clear
        </Action>
      </div>
      <PoseRows pose={posed.pose} set={(change) => adjust((old) => ({ ...old, pose: change(old.pose) }))} />
      {now.work.parts.slice(1).map(
        ({ id, name, joint }, index) =>
          joint.kind !== "fixed" && (
            <Row key={id} label={name} unit={unitOf(joint).unit}>
              <NumberField
                label={`Position of ${name}`}
                {...unitOf(joint)}
                value={posed.positions[index] ?? 0}
                set={(value) => adjust((old) => ({ ...old, positions: old.positions.with(index, value) }))}
              />
            </Row>
          ),
      )}
    </>
  );
}

export function Frames({ now }: { now: State }): JSX.Element {
  const [frame, { posed }] = [shownFrame.value, now.work];
  const [own, count] = [
    frame !== null && Object.hasOwn(posed, frame) ? posed[frame] : undefined,
    now.frames.filter((name) => Object.hasOwn(posed, name)).length,
  ];
  const options = now.frames.map((name): [string, string] => [name, Object.hasOwn(posed, name) ? `${name} ✓` : name]);
  const poseNext = () => {
    const next = now.frames.find((name) => !Object.hasOwn(posed, name)) ?? null;
    shownFrame.value = next;
    return next !== null && edit({ edit: "pose_on_frame", frame: next, pixel: null });
  };
  return (
    <Section title="Label recorded frames">
      {now.frames.length === 0 ? (
        <p>
          Start with <code>--frames DIR</code> to pose the object on RGB-D frames, for training.
        </p>
      ) : (
        <>
          <Choice
            label="Show"
            value={frame}
            options={[[null, "the model"], ...options]}
            set={(name) => (shownFrame.value = name)}
          />
          <div class="buttons">
            <Action keys="P" disabled={count === now.frames.length} run={poseNext}>
              Pose next
            </Action>
            <Action keys="L" disabled={count === 0} run={() => send({ do: "export_labels" })}>
              Export {count}
            </Action>
          </div>
          {frame !== null && own && <Adjusting now={now} frame={frame} posed={own} />}
        </>
      )}
    </Section>
  );
}
