// One welded skin in millimetres, with a hole in it, through all five steps.

import assert from "node:assert/strict";
import type { Vec3 } from "../src/protocol.ts";
import { given, run } from "./user.ts";

const [x, , z] = given.hinge as Vec3;

function fromHinge(degrees: number, distance: number): Vec3 {
  const angle = (degrees * Math.PI) / 180;
  return [x + distance * Math.cos(angle), 0, z + distance * Math.sin(angle)];
}

await run(async (user) => {
  const { page } = user;
  await user.act(page.getByRole("button", { name: "Millimetres" }).click());
  await user.pickSide("b", [0.01, 0.04, 0]);
  await user.pickSide("n", [-x, 0, z / 2]);
  await user.press("h", "w");
  await user.screenshot("align");

  await user.press("2", "i", "s", "c");
  for (const [degrees, distance] of [
    [235, 0.025],
    [55, 0.04],
    [90, 0.108],
  ] as const)
    await user.click(fromHinge(degrees, distance));
  await user.click(fromHinge(125, 0.122));
  await user.screenshot("segment");
  await user.press("Enter", "F2");
  await user.type("lid");

  await user.press("3", "r", "Shift+F");
  await user.zoomTo(given.hinge);
  await user.press("b");
  await user.click([x, 0.01, z]);

  // It plays, and is adjusted while paused: first so that the lid runs into the base, and then to open by 140°.
  assert(Number(await page.getByLabel("Lower").inputValue()) < -90);
  await user.press("h", "Space");
  await page.waitForFunction(
    () => Number.parseInt(document.querySelector(".timeline output")?.textContent ?? "", 10) < -10,
  );
  await user.press("Space");
  const paused = await page.getByLabel("Position", { exact: true }).textContent();
  await user.type("-135", "Lower");
  assert.equal(await page.getByLabel("Position", { exact: true }).textContent(), paused);
  assert.equal(await page.locator(".timeline b").textContent(), "clear");
  await user.act(page.getByLabel("Joint position").click({ position: { x: 2, y: 3 } }));
  assert.equal(await page.locator(".timeline b").textContent(), "collides");
  await user.screenshot("collision");
  await user.press("Control+z", "0", "s");
  const grip = await page.locator("[data-limit=upper] circle").boundingBox();
  assert(grip);
  // The grip is in the middle of the lid's thickness, 3° beyond its inner face.
  await user.drag([grip.x + 8, grip.y + 8], await user.aim(fromHinge(143, 0.1)));
  await user.press("h", "0");
  await user.screenshot("joints");

  await user.press("4");
  await user.type("42,5", "Mass");
  await user.click([-x, 0, z / 2]);
  await user.choose("Material", /^wood/);
  await user.screenshot("physics");

  await user.press("5");
  await user.type("box", "Category");
  await user.press("Enter");
  assert.match((await page.locator(".findings").textContent()) ?? "", /stands and moves.*nothing amiss/);
  await user.screenshot("export");

  await user.press("3", "F2");
  await user.type(given.lid);
  assert.equal(await page.locator(".panel p b").textContent(), given.lid);
  assert.equal(await page.getByLabel("Part name").last().inputValue(), given.lid);
  await user.press("5", "Enter");
});
