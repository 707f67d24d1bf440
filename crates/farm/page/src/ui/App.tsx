import type { JSX } from "preact";
import type { State } from "../protocol";
import { edit, parts, send, state, waiting } from "../server";
import { Align } from "../steps/Align";
import { Export } from "../steps/Export";
import { Joints } from "../steps/Joints";
import { Physics } from "../steps/Physics";
import { Segment } from "../steps/Segment";
import { Timeline } from "../steps/Timeline";
import { Message, Viewport } from "../view/Viewport";
import { chosen, STEPS, step } from "../workspace";
import { Action } from "./controls";
import { useKey } from "./keys";
import { addScans, Parts } from "./Parts";
import { UnitQuestion } from "./Units";

const PANELS = { Align, Segment, Joints, Physics, Export };

async function suggest(): Promise<void> {
  if (!(await edit({ edit: "suggest" }))) return;
  chosen.value = null;
  step.value = "Joints";
}

function Header({ now }: { now: State }): JSX.Element {
  const redo = () => send({ do: "redo" });
  useKey("Ctrl+Shift+Z", redo);
  return (
    <header>
      <h1>
        FArM <small>{waiting.value > 0 ? "working…" : "saved"}</small>
      </h1>
      <nav>
        {STEPS.map((name, index) => (
          <Action key={name} keys={String(index + 1)} pressed={step.value === name} run={() => (step.value = name)}>
            {name}
          </Action>
        ))}
      </nav>
      <Action keys="G" run={suggest} primary title="Let the pose network propose all parts and joints">
        Suggest
      </Action>
      <Action keys="Ctrl+Z" run={() => send({ do: "undo" })} disabled={!now.undo} title={`Undo ${now.undo ?? ""}`}>
        Undo
      </Action>
      <Action keys="Ctrl+Y" run={redo} disabled={!now.redo} title={`Redo ${now.redo ?? ""}`}>
        Redo
      </Action>
    </header>
  );
}

export function App(): JSX.Element {
  const now = state.value;
  if (!now) return <Message />;
  const [Panel, next] = [PANELS[step.value], STEPS[STEPS.indexOf(step.value) + 1]];
  const doubtful = parts.value.filter((part) => part.is_unit_in_doubt);
  return (
    <div class="app" aria-busy={waiting.value > 0} data-revision={now.revision}>
      <Header now={now} />
      <Parts />
      <main>
        <Viewport />
        {step.value === "Joints" && <Timeline />}
      </main>
      <aside class="panel">
        <div>
          <Panel now={now} />
        </div>
        {next && <Action run={() => (step.value = next)}>Next: {next} →</Action>}
      </aside>
      {doubtful.length > 0 && <UnitQuestion doubtful={doubtful} />}
    </div>
  );
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  void addScans(event.dataTransfer?.files);
});
