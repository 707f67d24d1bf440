// A shortcut works for as long as the control that shows it is on the page.

import { useLayoutEffect } from "preact/hooks";

const bindings = new Map<string, () => void>();

/** `keys` is such as "C", "Shift+F" or "Ctrl+Z". */
export function useKey(keys: string | undefined, run: () => void): void {
  useLayoutEffect(() => {
    if (!keys) return;
    bindings.set(keys, run);
    return () => void (bindings.get(keys) === run && bindings.delete(keys));
  });
}

addEventListener("keydown", (event) => {
  const target = event.target instanceof Element ? event.target : document.body;
  const isTyping = target.matches("input[type=text], select");
  const isPressing =
    target.matches("button:focus-visible, summary:focus-visible") && [" ", "Enter"].includes(event.key);
  if (isTyping || isPressing || event.altKey || document.querySelector("dialog[open]")) return;
  const name = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  // Some keyboards need Shift for digits and brackets.
  const shift = event.shiftKey && /^[A-Z]/.test(name) ? "Shift+" : "";
  const run = bindings.get(`${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${shift}${name}`);
  if (!run) return;
  event.preventDefault();
  run();
});

// A control that the mouse has used does not keep the keys to itself.
addEventListener("click", (event) => {
  if (event.detail > 0 && event.target instanceof Element) event.target.closest<HTMLElement>("button, summary")?.blur();
});
