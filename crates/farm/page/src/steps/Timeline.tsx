import type { JSX } from "preact";
import { isPast, isPlaying, joint, position, positionText, rangeOf, sweep } from "../animation";
import { Action } from "../ui/controls";

export function Timeline(): JSX.Element {
  const shown = joint.value;
  if (!shown)
    return (
      <div class="timeline">
        <p>A joint that moves is played here.</p>
      </div>
    );
  const [lower, upper] = rangeOf(shown);
  const [below, above] = sweep.value?.stops ?? [null, null];
  const percent = (value: number) => `${(100 * (value - lower)) / (upper - lower || 1)}%`;
  const track = `linear-gradient(to right, var(--bad) ${percent(below ?? lower)}, var(--line) 0 ${percent(above ?? upper)}, var(--bad) 0)`;
  const collides = isPast(below) || isPast(above);
  const scrub = (value: number) => {
    isPlaying.value = false;
    position.value = value;
  };
  return (
    <div class="timeline">
      <Action keys="Space" run={() => (isPlaying.value = !isPlaying.value)}>
        {isPlaying.value ? "Pause" : "Play"}
      </Action>
      <input
        type="range"
        aria-label="Joint position"
        min={lower}
        max={upper}
        step="any"
        value={position.value}
        style={{ background: track }}
        onInput={(event) => scrub(event.currentTarget.valueAsNumber)}
      />
      <output aria-label="Position">{positionText(shown, position.value)}</output>
      <b class={collides ? "bad" : "good"}>{sweep.value && (collides ? "collides" : "clear")}</b>
      <Action keys="0" run={() => scrub(0)}>
        As scanned
      </Action>
    </div>
  );
}
