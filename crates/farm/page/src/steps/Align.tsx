import type { JSX } from "preact";
import { Matrix4 } from "three";
import { matrixOf, poseOf } from "../poses";
import { type Pose, PRIMITIVES, type State, type Vec3 } from "../protocol";
import { edit } from "../server";
import { Action, Folded, NumberField, Row, Section, VectorRow } from "../ui/controls";
import { FaceButtons, HandleModes, PoseRows } from "../ui/handles";
import { primitiveChange } from "../view/helpers";
import type { Handle } from "../workspace";

const STILL = poseOf(new Matrix4());

function change(resize: (size: Vec3) => Vec3, pose: (frame: Pose) => Pose): Promise<boolean> {
  return edit(({ work: { primitive, frame } }) => {
    const [[depth, width], [x, y, z]] = [primitive.size, resize(primitive.size)];
    // A round one follows whichever of its two widths was changed.
    const across = Math.abs(x - depth) > Math.abs(y - width) ? x : y;
    const size: Vec3 = ["box", "wedge"].includes(primitive.kind) ? [x, y, z] : [across, across, z];
    return { edit: "move_primitive", primitive: { ...primitive, size }, pose: pose(frame) };
  });
}

export function Align({ now }: { now: State }): JSX.Element {
  const [{ primitive, frame, parts }, { distance, share_near }] = [now.work, now.primitive.residual];
  const held: Handle = {
    origin: [0, 0, 0],
    size: primitive.size,
    preview: (shown) => (primitiveChange.value = shown),
    commit: ({ motion, stretch }) =>
      change(
        (size) => size.map((side, axis) => side * (stretch[axis] ?? 1)) as Vec3,
        () => motion,
      ),
  };
  const place = (wanted: (frame: Pose) => Pose) =>
    change(
      (size) => size,
      (frame) =>
        poseOf(
          matrixOf(frame)
            .invert()
            .multiply(matrixOf(wanted(frame))),
        ),
    );
  return (
    <>
      <p>
        The yellow primitive gives the object its frame. Fit it to {parts.length > 1 ? "the base" : "the main body"},
        upright and facing x.
      </p>
      <Section title="Primitive">
        <div class="buttons grid">
          {PRIMITIVES.map((kind) => (
            <Action key={kind} pressed={kind === primitive.kind} run={() => edit({ edit: "fit", kind })}>
              {kind}
            </Action>
          ))}
          <Action keys="A" run={() => edit({ edit: "fit", kind: null })} title="Fit whichever suits best">
            auto
          </Action>
        </div>
        <Row label="Residual">
          <output title="The mean distance of the surface that follows the primitive">
            {(1e3 * distance).toFixed(1)} mm, on {Math.round(100 * share_near)} % of the scan
          </output>
        </Row>
      </Section>
      <Section title="Which way is up">
        <FaceButtons done={(face, side) => edit({ edit: "orient_object", face, side })} />
      </Section>
      <Section title="Adjust">
        <HandleModes held={held} version={now} canResize />
        <VectorRow
          label="Size"
          unit="mm"
          scale={1e-3}
          value={primitive.size}
          set={(resize) => change(resize, () => STILL)}
        />
        <PoseRows pose={frame} set={place} />
      </Section>
      <Folded title="Wrong unit?">
        <Row label="Scale all by">
          <NumberField label="Scale all by" value={1} set={(factor) => edit({ edit: "rescale", factor })} />
        </Row>
      </Folded>
    </>
  );
}
