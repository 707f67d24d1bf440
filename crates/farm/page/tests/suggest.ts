// The network's draft, and then the hinge dragged to the crease that the side view shows.

import { Vector3 } from "three";
import { given, run } from "./user.ts";

await run(async (user) => {
  await user.pickSide("b", given.bottom);
  await user.press("g");
  const draft = (await user.state()).work;
  await user.face([0, -1, 0]);
  await user.press("w");
  const grip = await user.pixel(new Vector3(...(draft.parts[1]?.joint.point ?? [])));
  await user.drag(grip, await user.aim(given.hinge));
  await user.press("5", "Enter");
  return { draft, actions: user.actions - 1 };
});
