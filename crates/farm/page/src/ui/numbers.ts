/** As people type it: with a decimal point or comma, and perhaps with the field's unit. */
export function parseNumber(typed: string, unit: string): number {
  const whole = typed.trim().replace("−", "-");
  const text = unit && whole.endsWith(unit) ? whole.slice(0, -unit.length).trim() : whole;
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    throw new Error(`"${typed}" can be read in two ways: write ${text.replace(",", "")} or ${text.replace(",", ".")}`);
  }
  const number = Number(text.replace(",", "."));
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) || !Number.isFinite(number)) {
    throw new Error(`"${typed}" is not a number${unit && ` in ${unit}`}`);
  }
  return number;
}

/** To a few digits, and without what rounding has left of a zero. */
export function formatNumber(number: number): string {
  return String(Number(Math.abs(number) >= 100 ? number.toFixed(1) : number.toFixed(Math.abs(number) >= 1 ? 2 : 3)));
}
