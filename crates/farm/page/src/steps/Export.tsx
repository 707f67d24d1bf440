import type { JSX } from "preact";
import type { Exported, State } from "../protocol";
import { edit, exported, parts, send } from "../server";
import { Action, Row, Section, Text } from "../ui/controls";
import { Frames } from "./Frames";

function Outcome({ outcome: { findings, is_stable } }: { outcome: Exported }): JSX.Element {
  return (
    <Section title="Exported">
      <ul class="findings">
        <li class={is_stable ? "good" : "bad"}>
          {is_stable
            ? "It stands and moves in simulation."
            : "It is unstable in simulation: look for collisions within its limits."}
        </li>
        {findings.length === 0 && <li class="good">The check finds nothing amiss.</li>}
        {findings.map(({ subject, problem, remedy }) => (
          <li key={subject + problem} class="warning">
            {subject}: {problem}. <small>{remedy}.</small>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Reminders(): JSX.Element {
  const all = parts.value;
  const reminders = [
    ...all.filter((part) => !part.is_closed).map((part) => `${part.name} has holes (step 2).`),
    ...(all.slice(1).some((part) => part.joint.kind !== "fixed") ? [] : ["No part moves (step 3)."]),
    ...all
      .filter((part) => part.mass_source === "assumed")
      .map((part) => `${part.name} has no mass or material (step 4).`),
  ];
  return (
    <ul class="findings">
      {reminders.map((text) => (
        <li key={text} class="warning">
          {text}
        </li>
      ))}
    </ul>
  );
}

export function Export({ now }: { now: State }): JSX.Element {
  const { path, is_taken } = now.export;
  const field = (label: string, key: "name" | "category") => (
    <Row label={label}>
      <Text
        label={label}
        value={now.work[key]}
        set={(text) => edit(({ work: { name, category } }) => ({ edit: "describe", name, category, [key]: text }))}
      />
    </Row>
  );
  return (
    <>
      <p>Adds a URDF with meshes and convex collision shapes to the knowledge base, checks it and simulates it.</p>
      <Section title="Knowledge base">
        {field("Category", "category")}
        {field("Name", "name")}
        <code>{path}</code>
        {is_taken ? (
          <>
            <p class="warning">An object of that name is there already.</p>
            <Action run={() => send({ do: "export", replace: true })}>Replace it</Action>
          </>
        ) : (
          <Action keys="Enter" primary run={() => send({ do: "export", replace: false })}>
            Export URDF
          </Action>
        )}
      </Section>
      {exported.value ? <Outcome outcome={exported.value} /> : <Reminders />}
      <Frames now={now} />
    </>
  );
}
