// A URDF whose hinge is askew, put right from recorded frames, which are then labelled.

import { run } from "./user.ts";

await run(async (user) => {
  await user.press("3", "j", "5", "Enter");
  await user.choose("Show", /^wide/);
  await user.act(user.page.getByRole("button", { name: "Clear" }).click());
  await user.act(user.page.locator(".frame").click());
  await user.press("r", "l");
  await user.page.waitForFunction(() => document.querySelector("img")?.complete);
  await user.screenshot("label");
});
