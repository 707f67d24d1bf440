// Bad files and bad numbers, handles and keys, undo and a reload.

import assert from "node:assert/strict";
import { Vector3 } from "three";
import { parseNumber } from "../src/ui/numbers.ts";
import { given, run } from "./user.ts";

for (const typed of ["12,5", " 12.5 mm", "+1.25e1"]) assert.equal(parseNumber(typed, "mm"), 12.5);
for (const typed of ["", "1,250", "1.2.3", "0x10", "1e999", "12 cm"]) assert.throws(() => parseNumber(typed, "mm"));

await run(async (user) => {
  const { page } = user;
  const work = async () => (await user.state()).work;
  const refusal = async (action: Promise<unknown>, cause: RegExp) => {
    await action;
    await page.getByRole("alert").filter({ hasText: cause }).getByRole("button").click();
    await user.settle();
  };
  const first = await work();
  await user.press("r", "Shift+ArrowUp");
  assert(Math.abs((await work()).primitive.size[2] - first.primitive.size[2] - 0.01) < 1e-9);
  await user.press("w", "f");
  await user.drag(await user.pixel(new Vector3()), await user.pixel(new Vector3(0, 0.02, 0)));
  const moved = await work();
  assert(
    Math.abs(new Vector3(...moved.frame.translation).distanceTo(new Vector3(...first.frame.translation)) - 0.02) < 1e-3,
  );

  const picker = page.locator("input[type=file]");
  await refusal(picker.setInputFiles(given.damaged), /^damaged\.ply: it is no valid PLY/);
  await refusal(picker.setInputFiles(given.oversized), /larger than the limit of 1024 MiB/);
  await page.getByLabel("Size x").fill("-3");
  await refusal(page.keyboard.press("Enter"), /sides must be above zero/);
  assert.deepEqual(await work(), moved);

  await user.act(picker.setInputFiles(given.good));
  await page.reload();
  await user.settle();
  assert.equal(await page.getByLabel("Part name").count(), 2);
  await user.press("Control+z", "Control+z", "Control+z");
  assert.deepEqual(await work(), first);
  await user.press("Control+y", "Control+Shift+Z");
  assert.deepEqual(await work(), moved);

  // A freehand outline beside the scan is refused and stays. One across its corner cuts as it closes.
  const ring = async (y: number, z: number) => {
    for (let step = 0; step <= 12; step += 1) {
      const angle = (step * Math.PI) / 6;
      await page.mouse.move(
        ...(await user.pixel(new Vector3(0, y + 0.015 * Math.cos(angle), z + 0.015 * Math.sin(angle)))),
      );
      if (step === 0) await page.mouse.down();
    }
    await page.mouse.up();
  };
  await user.press("2", "f", "c");
  await refusal(ring(0, 0.08), /holds nothing of base/);
  assert((await page.locator(".corner").count()) > 5);
  await user.press("Escape", "c");
  await user.act(ring(0, 0.05));
  assert.deepEqual(
    (await user.state()).facts.map((part) => part.is_closed),
    [true, true],
  );
});
