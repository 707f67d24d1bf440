// A case and its drawer, each scanned alone in a pose of its own.

import { given, run } from "./user.ts";

await run(async (user) => {
  await user.press("2", "l");
  for (const part of [0, 1]) {
    await user.pickSide("b", given.bottom, part);
    await user.press("l");
    await user.pickSide("n", given.fronts[part], part);
    await user.press("l");
  }
  await user.press("h");
  await user.screenshot("place");
  await user.press("k", "f", "m");
  await user.click(given.fronts[1], 1);
  await user.click(given.fronts[0]);
  await user.press("3", "p", "5", "Enter");
});
