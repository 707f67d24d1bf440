// The canvas and its camera. The camera is orthographic, so that an outline cuts straight through. Frames are drawn
// only when something has changed.

import { computed, effect, signal } from "@preact/signals";
import {
  Box3,
  DirectionalLight,
  HemisphereLight,
  Matrix4,
  OrthographicCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { matrixOf, poseOf, vector } from "../poses";
import type { Pose, Vec2, Vec3 } from "../protocol";
import { parts, state } from "../server";
import { tool } from "../workspace";

export const VIEWS = { Front: [1, 0, 0], Side: [0, -1, 0], Top: [1e-5, 0, 1], Home: [1.2, -1, 0.85] } satisfies Record<
  string,
  Vec3
>;

export const canvas = document.createElement("canvas");
export const scene = new Scene();
export const camera = new OrthographicCamera();
camera.up.set(0, 0, 1);
export const orbit = new OrbitControls(camera, canvas);
orbit.zoomToCursor = true;

/** From the object's frame to pixels. */
export const projection = signal(new Matrix4());
export const bounds = computed(() => new Box3().setFromPoints(parts.value.flatMap((part) => part.bounds.map(vector))));
export const size = computed(() => bounds.value.getSize(new Vector3()).length());

const lamp = new DirectionalLight(0xffffff, 1.7);
lamp.position.set(-0.5, 0.8, 1);
const sky = new HemisphereLight(0xffffff, 0x50545c, 1.3);
sky.position.set(0.25, -0.1, 1);
scene.add(camera.add(lamp, lamp.target), sky);

let renderer: WebGLRenderer | null = null;
let isDue = false;
let framedSize = 0;

export function redraw(): void {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    renderer?.render(scene, camera);
  });
}

function cameraMoved(): void {
  const [width, height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
  const [across, up] = [width, height].map((side) => side / Math.min(width, height)) as Vec2;
  Object.assign(camera, { left: -across, right: across, top: up, bottom: -up, near: 0, far: 20 * framedSize });
  camera.updateProjectionMatrix();
  camera.updateMatrixWorld();
  const toPixels = new Matrix4().makeScale(width / 2, -height / 2, 1).setPosition(width / 2, height / 2, 0);
  projection.value = toPixels.multiply(camera.projectionMatrix).multiply(camera.matrixWorldInverse);
  canvas.dataset.projection = JSON.stringify(projection.peek().elements);
  redraw();
}

/** Fits all parts into the view, as seen from this direction or else from the present one. */
export function frameAll(from?: Vec3): void {
  const direction = from ? vector(from).normalize() : camera.getWorldDirection(new Vector3()).negate();
  framedSize = size.peek();
  bounds.peek().getCenter(orbit.target);
  camera.position.copy(orbit.target).addScaledVector(direction, 10 * framedSize);
  camera.zoom = 1.85 / framedSize;
  orbit.update();
  cameraMoved();
}

export function toPixel(point: Vector3): Vec2 {
  const { x, y } = point.clone().applyMatrix4(projection.value);
  return [x, y];
}

export function fromPixel([x, y]: Vec2): Vector3 {
  return new Vector3(x, y, 0).applyMatrix4(projection.value.clone().invert());
}

export function pixelOf(event: MouseEvent): Vec2 {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

export function viewPose(): Pose {
  return poseOf(camera.matrixWorld);
}

/** Throws where the browser has no WebGL. */
export function mount(host: HTMLElement): void {
  renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
  host.prepend(canvas);
  orbit.connect(canvas);
  new ResizeObserver(() => {
    renderer?.setPixelRatio(devicePixelRatio);
    renderer?.setSize(host.clientWidth, host.clientHeight, false);
    cameraMoved();
  }).observe(host);
}

orbit.addEventListener("change", cameraMoved);

effect(() => {
  orbit.enableRotate = tool.value?.picks !== "outline";
});

// When the object's frame moves a little, the scan stays where it is on the screen.
let lastFrame = new Matrix4();
effect(() => {
  if (!state.value) return;
  const frame = matrixOf(state.value.work.frame);
  const motion = frame.clone().invert().multiply(lastFrame);
  lastFrame = frame;
  if (Math.abs(poseOf(motion).rotation[3]) < 0.985 || Math.abs(Math.log(size.value / framedSize)) > 0.7) {
    frameAll(VIEWS.Home);
    return;
  }
  const shift = orbit.target.clone().applyMatrix4(motion).sub(orbit.target);
  orbit.target.add(shift);
  camera.position.add(shift);
  cameraMoved();
});
