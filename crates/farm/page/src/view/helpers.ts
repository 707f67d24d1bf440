// What is drawn in the scene besides the parts: the floor, the primitive, and collisions.

import { effect, signal } from "@preact/signals";
import { BufferGeometry, GridHelper, LineBasicMaterial, LineSegments, Matrix4, Points, PointsMaterial } from "three";
import { isPast, motions, sweep } from "../animation";
import { matrixOf, vector } from "../poses";
import { state } from "../server";
import { type Change, selected, step } from "../workspace";
import { redraw, scene, size } from "./stage";

/** The primitive while a handle holds it. */
export const primitiveChange = signal<Change | null>(null);

const floor = new GridHelper(30, 30, 0x4a515c, 0x30353d).rotateX(Math.PI / 2);
const wires = new LineSegments(new BufferGeometry(), new LineBasicMaterial({ color: 0xffc53d, depthTest: false }));
const look = { color: 0xff4040, size: 5, sizeAttenuation: false, depthTest: false };
const hits = new Points(new BufferGeometry(), new PointsMaterial(look));
for (const helper of [wires, hits]) Object.assign(helper, { matrixAutoUpdate: false, renderOrder: 1 });
scene.add(floor, wires, hits);

function replace(helper: LineSegments | Points, points: Parameters<BufferGeometry["setFromPoints"]>[0]): void {
  helper.geometry.dispose();
  helper.geometry = new BufferGeometry().setFromPoints(points);
  redraw();
}

effect(() => {
  // Squares of 1, 2 or 5 times a power of ten.
  const [wanted, power] = [size.value / 14, 10 ** Math.floor(Math.log10(size.value / 14))];
  floor.scale.setScalar(power * ([5, 2].find((factor) => factor * power <= wanted) ?? 1) || 1);
  replace(wires, step.value === "Align" ? (state.value?.primitive.wires.flat().map(vector) ?? []) : []);
});

effect(() => {
  const change = primitiveChange.value;
  wires.matrix.copy(change ? matrixOf(change.motion).scale(vector(change.stretch)) : new Matrix4());
  redraw();
});

effect(() => {
  const passed = sweep.value?.hits.filter((hit) => isPast(hit.position)) ?? [];
  hits.matrix.copy(motions.value.get(selected.value?.id ?? -1) ?? new Matrix4());
  replace(
    hits,
    passed.map((hit) => vector(hit.point)),
  );
});
