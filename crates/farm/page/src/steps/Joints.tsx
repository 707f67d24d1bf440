import type { JSX } from "preact";
import { changeJoint, dragged, position, unitOf, withLimit } from "../animation";
import { matrixOf, vector } from "../poses";
import type { Joint, JointKind, Line, State, Vec2, Vec3 } from "../protocol";
import { ask, edit, type Part, parts } from "../server";
import { Action, Choice, NumberField, Row, Section, VectorRow } from "../ui/controls";
import { HandleModes } from "../ui/handles";
import { type Change, type Handle, selected, take, tool } from "../workspace";

const KINDS: [JointKind, string][] = [
  ["revolute", "R"],
  ["prismatic", "P"],
  ["screw", "C"],
  ["fixed", "D"],
];

function moved(joint: Joint, { motion }: Change): Joint {
  const matrix = matrixOf(motion);
  return {
    ...joint,
    axis: vector(joint.axis).transformDirection(matrix).toArray(),
    point: vector(joint.point).applyMatrix4(matrix).toArray(),
  };
}

function Axis({ now, part }: { now: State; part: Part }): JSX.Element {
  const { id, joint } = part;
  const held: Handle = {
    origin: joint.point,
    size: [1, 1, 1],
    preview: (change) => (dragged.value = change && moved(joint, change)),
    commit: (change) => changeJoint(id, (joint) => moved(joint, change)),
  };
  const snap = (name: string, lines: Line[]) => {
    // The lines are those of the parts as they were scanned.
    position.value = 0;
    const hint = lines.length > 0 ? `Click the ${name} that the joint's axis lies on` : "The scan has no straight edge";
    take({
      name,
      hint,
      picks: "line",
      lines,
      isOnSurface: name === "edge",
      done: (line) => edit({ edit: "snap_axis", part: id, line }),
    });
  };
  const reverse = () => changeJoint(id, (joint) => ({ ...joint, axis: joint.axis.map((x) => -x) as Vec3 }));
  return (
    <Section title="Axis">
      <div class="buttons grid wide">
        <Action
          keys="B"
          pressed={tool.value?.name === "edge"}
          run={async () => snap("edge", (await ask<Line[]>("edges")) ?? [])}
        >
          Snap to edge
        </Action>
        <Action
          keys="A"
          pressed={tool.value?.name === "primitive's line"}
          run={() => snap("primitive's line", now.primitive.axes)}
        >
          To primitive
        </Action>
        <Action keys="I" run={reverse} title="Make it move the other way">
          Reverse
        </Action>
      </div>
      <HandleModes held={held} version={`${now.revision} ${id}`} />
      <VectorRow
        label="Direction"
        value={joint.axis}
        set={(change) => changeJoint(id, (joint) => ({ ...joint, axis: change(joint.axis) }))}
      />
      <VectorRow
        label="Through"
        unit="mm"
        scale={1e-3}
        value={joint.point}
        set={(change) => changeJoint(id, (joint) => ({ ...joint, point: change(joint.point) }))}
      />
    </Section>
  );
}

function Limits({ part: { id, joint } }: { part: Part }): JSX.Element {
  const shown = unitOf(joint);
  const change = (values: Partial<Joint>) => changeJoint(id, (joint) => ({ ...joint, ...values }));
  const limit = (label: string, end: 0 | 1, keys: string, limits: Vec2) => {
    const set = (value: number) => changeJoint(id, (joint) => withLimit(joint, end, value));
    return (
      <Row label={label} unit={shown.unit}>
        <NumberField label={label} {...shown} value={limits[end]} set={set} />
        <Action keys={keys} run={() => set(position.value)} title="Where the animation is now">
          Here
        </Action>
      </Row>
    );
  };
  return (
    <Section title="Limits, from the scanned pose">
      {joint.limits && (
        <>
          {limit("Lower", 0, "[", joint.limits)}
          {limit("Upper", 1, "]", joint.limits)}
          <Row label="Closed at" unit={shown.unit}>
            <NumberField label="Closed at" {...shown} value={joint.closed} set={(closed) => change({ closed })} />
            <Action keys="\" run={() => change({ closed: position.value })} title="Where the animation is now">
              Here
            </Action>
          </Row>
        </>
      )}
      {joint.kind === "screw" ? (
        <Row label="Pitch" unit="mm">
          <NumberField label="Pitch" unit="mm" scale={1e-3} value={joint.pitch} set={(pitch) => change({ pitch })} />
        </Row>
      ) : (
        <div class="buttons">
          <Action keys="L" run={() => edit({ edit: "find_limits", part: id })} title="From where the parts meet">
            Find limits
          </Action>
          {joint.kind === "revolute" && (
            <Action
              pressed={!joint.limits}
              run={() => change({ limits: joint.limits ? null : [0, Math.PI], closed: 0 })}
            >
              Endless
            </Action>
          )}
        </div>
      )}
    </Section>
  );
}

export function Joints({ now }: { now: State }): JSX.Element {
  const part = selected.value;
  if (!part) return <p>There is only one part so far. Cut another off in step 2, or press Suggest.</p>;
  const { id, joint } = part;
  const carriers = parts.value
    .filter((other) => other.id !== id)
    .map((other): [number, string] => [other.id, other.name]);
  return (
    <>
      <p>
        Choose how <b>{part.name}</b> moves. Its axis and limits are drafted from the shapes.
      </p>
      <Section title="Type">
        <div class="buttons grid wide">
          {KINDS.map(([kind, keys]) => (
            <Action
              key={kind}
              keys={keys}
              pressed={joint.kind === kind}
              run={() => edit({ edit: "joint_kind", part: id, kind })}
            >
              {kind}
            </Action>
          ))}
        </div>
        {carriers.length > 1 && (
          <Choice
            label="Carried by"
            value={joint.parent}
            options={carriers}
            set={(parent) => changeJoint(id, (joint) => ({ ...joint, parent }))}
          />
        )}
        <Action
          keys="J"
          disabled={now.frames.length < 2}
          run={() => edit({ edit: "fit_joint", part: id })}
          title="Takes frames of two or more states: akb annotate --frames DIR"
        >
          Fit to recorded frames
        </Action>
      </Section>
      {joint.kind !== "fixed" && [<Axis key="axis" now={now} part={part} />, <Limits key="limits" part={part} />]}
    </>
  );
}
