// The parts in the scene.

import { effect, signal } from "@preact/signals";
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Matrix4,
  Mesh,
  MeshPhongMaterial,
  Raycaster,
  SRGBColorSpace,
  Vector2,
} from "three";
import { motions } from "../animation";
import { matrixOf } from "../poses";
import type { Face, Pose, Vec2 } from "../protocol";
import { askBytes, parts } from "../server";
import { hidden, isSeeThrough, selected, step } from "../workspace";
import { camera, canvas, redraw, scene } from "./stage";

/** A part while a handle holds it. */
export const carried = signal<{ part: number; motion: Pose } | null>(null);

const geometries = new Map<string, BufferGeometry>();
const meshes = new Map<number, Mesh<BufferGeometry, MeshPhongMaterial>>();

/** It is empty until the server has sent it. */
function geometryOf(shape: string): BufferGeometry {
  const known = geometries.get(shape);
  if (known) return known;
  const geometry = new BufferGeometry();
  geometries.set(shape, geometry);
  void askBytes(`shapes/${shape}`).then((bytes) => {
    if (!bytes) return void geometries.delete(shape);
    const numbers = 3 * new DataView(bytes).getUint32(0, true);
    geometry.setAttribute("position", new BufferAttribute(new Float32Array(bytes, 4, numbers), 3));
    geometry.setIndex(new BufferAttribute(new Uint32Array(bytes, 4 + 4 * numbers), 1));
    geometry.computeBoundingSphere();
    redraw();
  });
  return geometry;
}

function meshOf(id: number): Mesh<BufferGeometry, MeshPhongMaterial> {
  const look = { flatShading: true, side: DoubleSide, shininess: 12, specular: 0x0c0c0c };
  const mesh = meshes.get(id) ?? new Mesh(new BufferGeometry(), new MeshPhongMaterial(look));
  Object.assign(mesh, { matrixAutoUpdate: false, userData: { id } });
  meshes.set(id, mesh);
  return mesh;
}

effect(() => {
  scene.remove(...meshes.values());
  for (const part of parts.value) {
    const mesh = meshOf(part.id);
    const moved = carried.value?.part === part.id ? matrixOf(carried.value.motion) : new Matrix4();
    mesh.geometry = geometryOf(part.shape);
    mesh.matrix
      .copy(motions.value.get(part.id) ?? new Matrix4())
      .multiply(moved)
      .multiply(matrixOf(part.pose));
    mesh.updateMatrixWorld(true);
    const isDimmed = part.id !== selected.value?.id && step.value !== "Align" && step.value !== "Export";
    const [red, green, blue] = part.color;
    mesh.material.color.setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace).multiplyScalar(isDimmed ? 0.55 : 1);
    const transparent = isSeeThrough.value;
    mesh.material.needsUpdate = transparent !== mesh.material.transparent;
    Object.assign(mesh.material, { transparent, opacity: transparent ? 0.35 : 1, depthWrite: !transparent });
    if (!hidden.value.has(part.id)) scene.add(mesh);
  }
  for (const [shape, geometry] of geometries) {
    if (parts.value.some((part) => part.shape === shape)) continue;
    geometry.dispose();
    geometries.delete(shape);
  }
  redraw();
});

/** What a pixel shows, with the normal that faces the camera. */
export function faceAt([x, y]: Vec2): Face | null {
  const caster = new Raycaster();
  caster.setFromCamera(new Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight), camera);
  const [hit] = caster.intersectObjects([...meshes.values()].filter((mesh) => mesh.parent));
  if (!hit?.face) return null;
  const normal = hit.face.normal.clone().transformDirection(hit.object.matrixWorld);
  normal.multiplyScalar(-Math.sign(normal.dot(caster.ray.direction)));
  return { part: hit.object.userData.id, point: hit.point.toArray(), normal: normal.toArray() };
}
