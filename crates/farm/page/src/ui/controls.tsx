import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Vec3 } from "../protocol";
import { complain } from "../server";
import { useKey } from "./keys";
import { formatNumber, parseNumber } from "./numbers";

const KEY_NAMES: Record<string, string> = { Escape: "Esc", Delete: "Del", Backspace: "⌫", Enter: "↵" };

type ActionProps = {
  run: () => unknown;
  keys?: string;
  title?: string;
  disabled?: boolean;
  pressed?: boolean;
  primary?: boolean;
  children: ComponentChildren;
};

export function Action({ run, keys, title, disabled, pressed, primary, children }: ActionProps): JSX.Element {
  useKey(keys, () => disabled || run());
  return (
    <button
      type="button"
      class={primary ? "primary" : ""}
      title={title}
      disabled={disabled}
      aria-pressed={pressed}
      onClick={() => run()}
    >
      <span>{children}</span>
      {keys && <kbd>{keys.replace("Shift+", "⇧").replace(/\w{2,}$/, (name) => KEY_NAMES[name] ?? name)}</kbd>}
    </button>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Folded({
  title,
  open,
  children,
}: {
  title: string;
  open?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <details open={open}>
      <summary>{title}</summary>
      <section>{children}</section>
    </details>
  );
}

export function Row({
  label,
  unit,
  children,
}: {
  label: string;
  unit?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="row">
      <span class="label">
        {label}
        {unit && <small> {unit}</small>}
      </span>
      {children}
    </div>
  );
}

type TextProps = { label: string; value: string; placeholder?: string; set: (text: string) => unknown };

/** Enter or leaving it keeps what was typed, and Escape drops it. */
export function Text({ label, value, placeholder, set }: TextProps): JSX.Element {
  const [typed, setTyped] = useState<string | null>(null);
  const keep = async (text: string) => {
    try {
      if (text !== value) await set(text);
    } catch (cause) {
      complain(cause);
    }
    setTyped((latest) => (latest === text ? null : latest));
  };
  return (
    <input
      type="text"
      aria-label={label}
      spellcheck={false}
      value={typed ?? value}
      placeholder={placeholder}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onBlur={(event) => keep(event.currentTarget.value)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Escape") {
          currentTarget.value = value;
          setTyped(null);
        }
        if (key === "Escape" || key === "Enter") currentTarget.blur();
      }}
    />
  );
}

/** Values are in SI, and are shown in `unit`, whose size is `scale`. */
type Shown = { label: string; unit?: string; scale?: number };

export function NumberField({
  label,
  unit = "",
  scale = 1,
  value,
  set,
}: Shown & { value: number; set: (value: number) => unknown }): JSX.Element {
  return (
    <Text label={label} value={formatNumber(value / scale)} set={(text) => set(scale * parseNumber(text, unit))} />
  );
}

type OptionalProps = Shown & { value: number | null; otherwise: number; set: (value: number | null) => unknown };

/** Left empty, it shows the value that follows from the rest. */
export function OptionalRow({ label, unit = "", scale = 1, value, otherwise, set }: OptionalProps): JSX.Element {
  const [text, placeholder] = [value === null ? "" : formatNumber(value / scale), formatNumber(otherwise / scale)];
  return (
    <Row label={label} unit={unit}>
      <Text
        label={label}
        value={text}
        placeholder={placeholder}
        set={(text) => set(text.trim() ? scale * parseNumber(text, unit) : null)}
      />
    </Row>
  );
}

/** `set` gets a function from the latest three values to the new ones, since an earlier change may be under way. */
export function VectorRow({
  value,
  set,
  ...shown
}: Shown & { value: Vec3; set: (change: (old: Vec3) => Vec3) => unknown }): JSX.Element {
  return (
    <Row label={shown.label} unit={shown.unit}>
      {value.map((own, axis) => (
        <NumberField
          key={axis}
          {...shown}
          label={`${shown.label} ${"xyz"[axis]}`}
          value={own}
          set={(typed) => set((old) => old.with(axis, typed) as Vec3)}
        />
      ))}
    </Row>
  );
}

type ChoiceProps<T> = { label: string; value: T; options: [T, string][]; set: (value: T) => unknown };

export function Choice<T>({ label, value, options, set }: ChoiceProps<T>): JSX.Element {
  const shown = Math.max(
    options.findIndex((option) => option[0] === value),
    0,
  );
  const choose = (select: HTMLSelectElement) => {
    const option = options[select.selectedIndex];
    select.selectedIndex = shown;
    // Or it would take the shortcuts for itself.
    select.blur();
    if (option) set(option[0]);
  };
  return (
    <Row label={label}>
      <select aria-label={label} value={shown} onChange={(event) => choose(event.currentTarget)}>
        {options.map(([, name], index) => (
          <option key={index} value={index}>
            {name}
          </option>
        ))}
      </select>
    </Row>
  );
}
