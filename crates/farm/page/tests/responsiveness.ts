// For the benchmark: how long the page's own thread is held up, while the server cuts a large scan.

import { run } from "./user.ts";

await run(async (user) => {
  const { page } = user;
  await user.press("2", "s", "c");
  for (const [x, y] of [
    [220, 120],
    [600, 120],
    [600, 640],
    [220, 640],
  ] as const)
    await user.act(page.mouse.click(x, y));
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0;
  const cost = async (action: () => Promise<unknown>) => {
    const before = await busy();
    await action();
    return Math.round(1e3 * ((await busy()) - before));
  };
  await page.keyboard.press("Enter");
  const start = performance.now();
  await page.keyboard.press("4");
  await page.getByLabel("Material").waitFor({ state: "attached" });
  const answer = {
    ms: Math.round(performance.now() - start),
    was_cutting: (await page.locator(".app").getAttribute("aria-busy")) === "true",
  };
  await user.settle();
  return {
    step_shown_during_cut: answer,
    page_cpu_ms: {
      click: await cost(() => user.act(page.mouse.click(550, 450))),
      view: await cost(() => user.press("h")),
      undo_with_new_mesh: await cost(() => user.press("Control+z")),
    },
  };
});
