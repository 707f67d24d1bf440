// Lines and grips over the canvas, which stay sharp and need no new frame from it.

import type { JSX, TargetedPointerEvent } from "preact";
import { Vector3 } from "three";
import { changeJoint, dragged, isPlaying, joint, position, positionText, rangeOf, withLimit } from "../animation";
import { DEGREE, jointMotion, turns, vector } from "../poses";
import type { Joint, Vec2 } from "../protocol";
import { type Part, parts } from "../server";
import { corners, selected, step, tool } from "../workspace";
import { cursor, hovered } from "./pointer";
import { camera, pixelOf, size, toPixel } from "./stage";

function path(points: Vector3[]): string {
  return points.map((point) => toPixel(point).join()).join(" ");
}

function Dot({ at, kind, radius }: { at: Vector3; kind: string; radius: number }): JSX.Element {
  const [x, y] = toPixel(at);
  return <circle class={kind} cx={x} cy={y} r={radius} />;
}

function ToolMarks(): JSX.Element | null {
  const held = tool.value;
  if (held?.picks === "outline") {
    return (
      <>
        <polygon class="outline" points={`${path(corners.value)} ${cursor.value?.join() ?? ""}`} />
        {corners.value.map((corner, index) => (
          <Dot key={index} at={corner} kind="corner" radius={index ? 3 : 6} />
        ))}
      </>
    );
  }
  if (held?.picks !== "line") return null;
  return (
    <>
      {held.lines.map((line, index) => (
        <polyline
          key={index}
          class={line === hovered.value ? "snap hovered" : "snap"}
          points={path(line.map(vector))}
        />
      ))}
    </>
  );
}

/** The axis, and the path of the part's far end with a grip at each limit. */
function JointMarks({ part, shown }: { part: Part; shown: Joint }): JSX.Element {
  const [axis, point, [low, high]] = [
    vector(shown.axis),
    vector(shown.point),
    part.bounds.map(vector) as [Vector3, Vector3],
  ];
  const [middle, reach] = [low.clone().lerp(high, 0.5), high.distanceTo(low)];
  const arm = middle.clone().sub(point).projectOnPlane(axis);
  const spoke = new Vector3(axis.z, axis.x, axis.y).cross(axis).setLength(0.5 * reach);
  const tip = turns(shown) ? middle.add(arm.length() > 0.1 * reach ? arm : spoke) : middle;
  const at = (value: number) => tip.clone().applyMatrix4(jointMotion(shown, value));
  const [lower, upper] = rangeOf(shown);
  const ends = [-0.6, 0.6].map((end) => point.clone().addScaledVector(axis, end * Math.max(reach, 0.4 * size.value)));

  const drag = (end: 0 | 1, event: TargetedPointerEvent<SVGElement>) => {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const [[x, y], now, stride] = [pixelOf(event), end ? upper : lower, turns(shown) ? DEGREE : size.value / 250];
    const miss = (value: number, [u, v]: Vec2 = toPixel(at(value))) =>
      Math.hypot(u - x, v - y) + Math.abs(value - now) / stride / 200;
    const tried = Array.from({ length: 241 }, (_, index) => now + ((index - 120) * stride) / 2);
    const best = tried.reduce((best, value) => (miss(value) < miss(best) ? value : best));
    isPlaying.value = false;
    position.value = end ? Math.max(best, lower) : Math.min(best, upper);
    dragged.value = withLimit(shown, end, position.value);
  };
  const drop = async () => {
    const moved = dragged.value;
    if (moved) await changeJoint(part.id, () => moved);
    dragged.value = null;
  };
  const grip = (end: 0 | 1) => {
    const [value, name] = end ? [upper, "upper"] : [lower, "lower"];
    const [x, y] = toPixel(at(value));
    return (
      <g
        class="grip"
        data-limit={name}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) => drag(end, event)}
        onPointerUp={drop}
      >
        <circle cx={x} cy={y} r={8} />
        <text x={x + 13} y={y + 4}>{`${value === shown.closed ? "closed" : name} ${positionText(shown, value)}`}</text>
      </g>
    );
  };
  return (
    <>
      <polyline class="axis" points={path(ends)} marker-end="url(#arrow)" />
      <polyline
        class="travel"
        points={path(Array.from({ length: 97 }, (_, index) => at(lower + ((upper - lower) * index) / 96)))}
      />
      <Dot at={at(position.value)} kind="traveller" radius={4} />
      {shown.limits && !tool.value && [grip(0), grip(1)]}
    </>
  );
}

function Compass(): JSX.Element {
  void toPixel(new Vector3());
  const arms = ["x front", "y", "z up"].map((name, axis) => {
    const { x, y } = new Vector3().setComponent(axis, 1).transformDirection(camera.matrixWorldInverse);
    return (
      <g key={name} class={name[0]} opacity={Math.hypot(x, y) < 0.1 ? 0 : 1}>
        <line x2={28 * x} y2={-28 * y} />
        <text x={48 * x} y={4 - 40 * y}>
          {name}
        </text>
      </g>
    );
  });
  return (
    <g class="compass" transform="translate(76 104)">
      {arms}
    </g>
  );
}

export function Overlay(): JSX.Element {
  return (
    <svg class="overlay" aria-hidden="true">
      <marker id="arrow" viewBox="0 0 10 10" refX="5" refY="5" markerWidth="5" markerHeight="5" orient="auto">
        <path d="M0 0L10 5L0 10z" />
      </marker>
      <Compass />
      {joint.value && selected.value && <JointMarks part={selected.value} shown={joint.value} />}
      {step.value === "Physics" &&
        parts.value.map((part) => <Dot key={part.id} at={vector(part.center_of_mass)} kind="mass" radius={6} />)}
      <ToolMarks />
    </svg>
  );
}
