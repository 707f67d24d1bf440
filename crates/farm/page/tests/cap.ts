// A bottle whose cap is one skin with it.

import assert from "node:assert/strict";
import { given, run } from "./user.ts";

await run(async (user) => {
  assert.equal((await user.state()).work.primitive.kind, "cylinder");
  await user.pickSide("b", [0.005, 0, 0]);
  await user.press("2", "f", "c");
  // It is round, so its own x may point anywhere.
  const across = (await user.fromTruth()).invert().elements.slice(4, 6) as [number, number];
  for (const [side, z] of [
    [1, given.seam],
    [-1, given.seam],
    [-1, given.top + 0.004],
    [1, given.top + 0.004],
  ]) {
    await user.click([0.04 * side * across[0], 0.04 * side * across[1], z]);
  }
  await user.press("Enter", "3", "c", "a");
  await user.click([0, 0, given.seam - 0.01]);
  await user.type("4", "Pitch");
  await user.press("5", "Enter");
});
