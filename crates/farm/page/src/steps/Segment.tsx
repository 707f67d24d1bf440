import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { motionBetween, vector } from "../poses";
import type { Edit, Face, Pose, State, Vec2 } from "../protocol";
import { ask, edit, type Part, partIn, parts } from "../server";
import { Action, Choice, Folded, Section } from "../ui/controls";
import { FaceButtons, HandleModes, PoseRows } from "../ui/handles";
import { carried } from "../view/models";
import { frameAll } from "../view/stage";
import { chosen, type Handle, selected, take, tool } from "../workspace";

const closesCuts = signal(true);

function othersThan(part: Part): [number, string][] {
  return parts.value.filter((other) => other.id !== part.id).map((other) => [other.id, other.name]);
}

/** Selects the part that it adds. */
async function split(wanted: Edit): Promise<boolean> {
  const before = parts.value.map((part) => part.id);
  const isDone = await edit(wanted);
  chosen.value = parts.value.find((part) => !before.includes(part.id))?.id ?? chosen.value;
  return isDone;
}

function Cutting({ part }: { part: Part }): JSX.Element {
  const receiver = useSignal<number | null>(null);
  const into = () => othersThan(selected.value ?? part).find(([id]) => id === receiver.value)?.[0] ?? null;
  const done = (view: Pose, outline: Vec2[]) =>
    split({ edit: "cut", part: (selected.value ?? part).id, view, outline, into: into(), close: closesCuts.value });
  const hint = `Click or draw around what comes off ${part.name}`;
  return (
    <Section title="Cut">
      <Action
        keys="C"
        primary
        pressed={tool.value?.name === "cut"}
        run={() => take({ name: "cut", hint, picks: "outline", done })}
      >
        Draw an outline
      </Action>
      <Choice
        label="Inside goes to"
        value={into()}
        options={[[null, "a new part"], ...othersThan(part)]}
        set={(id) => (receiver.value = id)}
      />
      <Choice
        label="Cut faces"
        value={closesCuts.value}
        options={[
          [true, "closed flat"],
          [false, "left open"],
        ]}
        set={(close) => (closesCuts.value = close)}
      />
    </Section>
  );
}

function Tidying({ part }: { part: Part }): JSX.Element {
  const [id, others] = [part.id, othersThan(part)];
  const merge = async (into: number | null) => {
    if (into !== null && (await edit({ edit: "merge", part: id, into }))) chosen.value = into;
  };
  return (
    <Section title="Selected part">
      <div class="buttons grid wide">
        <Action
          keys="I"
          disabled={part.is_closed}
          run={() => edit({ edit: "fill_holes", part: id })}
          title="With patches that follow the curvature around them"
        >
          Fill holes
        </Action>
        <Action keys="P" run={() => split({ edit: "separate", part: id })} title="Make a part of each loose piece">
          Separate
        </Action>
        <Action disabled={id === parts.value[0]?.id} run={() => edit({ edit: "make_base", part: id })}>
          Make base
        </Action>
        <Action keys="Delete" disabled={others.length === 0} run={() => edit({ edit: "delete", part: id })}>
          Delete
        </Action>
      </div>
      {others.length > 0 && <Choice label="Merge into" value={null} options={[[null, "…"], ...others]} set={merge} />}
    </Section>
  );
}

function Placing({ now, part }: { now: State; part: Part }): JSX.Element {
  const [low, high] = [vector(part.bounds[0]), vector(part.bounds[1])];
  const held: Handle = {
    origin: low.clone().lerp(high, 0.5).toArray(),
    size: high.sub(low).toArray(),
    preview: (change) => (carried.value = change && { part: part.id, motion: change.motion }),
    commit: ({ motion }) => edit({ edit: "move_part", part: part.id, motion }),
  };
  const place = (wanted: (pose: Pose) => Pose) =>
    edit((now) => ({
      edit: "move_part",
      part: part.id,
      motion: motionBetween(partIn(now, part.id).pose, wanted(partIn(now, part.id).pose)),
    }));
  const second = (face: Face) => {
    chosen.value = face.part;
    take({
      name: "mate",
      hint: "Now click the face that it is to lie against, or flush with",
      picks: "face",
      done: (onto) => edit({ edit: "mate", face, onto }),
    });
  };
  const orient = (face: Face, side: "bottom" | "front") => {
    chosen.value = face.part;
    return edit({ edit: "orient_part", face, side });
  };
  return (
    <Folded title="Place separate scans" open>
      <div class="buttons">
        <Action
          keys="L"
          run={() => edit({ edit: "lay_out" }).then(() => frameAll())}
          title="Square all parts up, and put them side by side"
        >
          Lay out
        </Action>
        <Action
          keys="K"
          disabled={part.id === parts.value[0]?.id}
          run={() => edit({ edit: "center", part: part.id })}
          title="On the part that carries it"
        >
          Centre
        </Action>
        <Action
          keys="M"
          pressed={tool.value?.name === "mate"}
          run={() =>
            take({ name: "mate", hint: "Click a face of the part that is to move", picks: "face", done: second })
          }
          title="Bring a face into the plane of another"
        >
          Mate
        </Action>
      </div>
      <FaceButtons done={orient} />
      <HandleModes held={held} version={`${now.revision} ${part.id}`} />
      <PoseRows pose={part.pose} set={place} />
    </Folded>
  );
}

function Transfer(): JSX.Element {
  const templates = useSignal<string[]>([]);
  useEffect(() => void ask<string[]>("templates").then((names) => (templates.value = names ?? [])), [templates]);
  const options = templates.value.map((name): [string, string] => [name, name]);
  return (
    <Section title="Transfer parts and joints">
      {options.length > 0 ? (
        <Choice
          label="From"
          value=""
          options={[["", "a similar object…"], ...options]}
          set={(template) => template && edit({ edit: "transfer", template })}
        />
      ) : (
        <p>Objects that you export can serve as templates here.</p>
      )}
    </Section>
  );
}

export function Segment({ now }: { now: State }): JSX.Element | null {
  const part = selected.value;
  return (
    part && (
      <>
        <p>Look along the gap between two parts, and draw around one. The cut goes straight through.</p>
        <Cutting part={part} />
        <Tidying part={part} />
        <Transfer />
        {parts.value.length > 1 && <Placing now={now} part={part} />}
      </>
    )
  );
}
