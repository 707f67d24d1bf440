import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { addScan, edit, type Part, parts } from "../server";
import { frameAll } from "../view/stage";
import { chosen, hidden, selected, toggleHidden } from "../workspace";
import { Action, Text } from "./controls";
import { useKey } from "./keys";

export async function addScans(files: FileList | null | undefined): Promise<void> {
  for (const file of [...(files ?? [])]) {
    if (!(await addScan(file))) return;
    chosen.value = parts.value.at(-1)?.id ?? null;
    frameAll();
  }
}

function PartRow({ part, isBase }: { part: Part; isBase: boolean }): JSX.Element {
  const [isHidden, choose] = [hidden.value.has(part.id), () => (chosen.value = part.id)];
  return (
    <li aria-current={part.id === selected.value?.id} onPointerUp={choose} onFocusIn={choose}>
      <button
        type="button"
        class="swatch"
        title={isHidden ? "Show" : "Hide"}
        aria-pressed={!isHidden}
        style={{ color: `rgb(${part.color.join()})` }}
        onClick={() => toggleHidden(part.id)}
      />
      <Text label="Part name" value={part.name} set={(name) => edit({ edit: "rename", part: part.id, name })} />
      <small>
        {isBase ? "base" : part.joint.kind} · {part.triangles.toLocaleString("en")} triangles
        {!part.is_closed && <b class="warning">has holes</b>}
      </small>
    </li>
  );
}

export function Parts(): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const all = parts.value;
  const next = () =>
    (chosen.value = all[(all.findIndex((part) => part.id === selected.value?.id) + 1) % all.length]?.id ?? null);
  useKey("F2", () => document.querySelector<HTMLElement>(".parts [aria-current=true] input")?.focus());
  return (
    <aside class="parts">
      <h2>Parts</h2>
      <ul>
        {all.map((part, index) => (
          <PartRow key={part.id} part={part} isBase={index === 0} />
        ))}
      </ul>
      <p>
        Click a name, or press <kbd>F2</kbd>, to change it.
      </p>
      <div class="buttons">
        <Action keys="Q" run={next} disabled={all.length < 2}>
          Next
        </Action>
        <Action keys="V" run={() => selected.value && toggleHidden(selected.value.id)}>
          Hide
        </Action>
      </div>
      <Action keys="O" run={() => picker.current?.click()} title="Or drop the file on this page">
        Add a scan…
      </Action>
      <input
        ref={picker}
        type="file"
        hidden
        multiple
        accept=".obj,.stl,.ply,.dae,.pcd"
        onChange={({ currentTarget }) => addScans(currentTarget.files).then(() => (currentTarget.value = ""))}
      />
    </aside>
  );
}
