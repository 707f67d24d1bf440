import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { edit, type Part, parts } from "../server";
import { Action } from "./controls";

const UNITS: [string, number][] = [
  ["Millimetres", 1e-3],
  ["Centimetres", 1e-2],
  ["Inches", 0.0254],
  ["Metres", 1],
];
const TYPICAL_SIZE = 0.2;

function length(metres: number): string {
  const [value, unit] = metres < 1 ? [1e3 * metres, "mm"] : [metres, "m"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

/** A second click on the answer must not scale it again. */
function answer(factor: number): Promise<boolean> {
  return edit(({ work }) => ({
    edit: "rescale",
    factor: work.parts.some((part) => part.is_unit_in_doubt) ? factor : 1,
  }));
}

export function UnitQuestion({ doubtful }: { doubtful: Part[] }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>(".primary")?.focus();
  }, []);
  const size = Math.max(...doubtful.map((part) => part.scanned_size));
  const oddness = (factor: number) => Math.abs(Math.log((size * factor) / TYPICAL_SIZE));
  const likeliest = Math.min(...UNITS.map(([, factor]) => oddness(factor)));
  return (
    <dialog ref={dialog} onClose={() => dialog.current?.showModal()}>
      <h1>Which unit is the scan in?</h1>
      <p>
        Read as metres, {parts.value.length > 1 ? doubtful.map((part) => part.name).join(" or ") : "it"} would be{" "}
        {length(size)} long.
      </p>
      {UNITS.map(([name, factor]) => (
        <Action key={name} primary={oddness(factor) === likeliest} run={() => answer(factor)}>
          {name}: {length(size * factor)} long
        </Action>
      ))}
    </dialog>
  );
}
