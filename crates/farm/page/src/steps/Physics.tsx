import type { JSX } from "preact";
import { changeJoint } from "../animation";
import { turns } from "../poses";
import type { State, Weight } from "../protocol";
import { edit, partIn, parts } from "../server";
import { Choice, OptionalRow, Row, Section } from "../ui/controls";
import { formatNumber } from "../ui/numbers";
import { selected } from "../workspace";

/** Where xx, xy, xz, yy, yz and zz stand in the matrix. */
const INERTIA_ROWS = [
  [0, 1, 2],
  [1, 3, 4],
  [2, 4, 5],
];

function Totals(): JSX.Element {
  return (
    <table>
      <tbody>
        {parts.value.map(({ id, name, mass, mass_source, weight }) => (
          <tr key={id}>
            <th>{name}</th>
            <td>{formatNumber(1e3 * mass)} g</td>
            <td class={mass_source === "assumed" ? "warning" : ""}>
              {mass_source === "material" ? (weight.material ?? mass_source) : mass_source}
            </td>
          </tr>
        ))}
        <tr>
          <th>in all</th>
          <td>{formatNumber(parts.value.reduce((sum, part) => sum + 1e3 * part.mass, 0))} g</td>
          <td />
        </tr>
      </tbody>
    </table>
  );
}

export function Physics({ now }: { now: State }): JSX.Element | null {
  const part = selected.value;
  if (!part) return null;
  const { id, weight, joint, joint_friction } = part;
  const weigh = (values: Partial<Weight>) =>
    edit((now) => ({ edit: "weigh", part: id, weight: { ...partIn(now, id).weight, ...values } }));
  const materials = now.materials.map(({ name, density }): [string, string] => [name, `${name}, ${density} kg/m³`]);
  return (
    <>
      <p>Name each part's material, or weigh it. A scan of a hollow thing's outside counts as solid, so weigh that.</p>
      <Section title="Selected part">
        <Choice
          label="Material"
          value={weight.material}
          options={[[null, "unknown"], ...materials]}
          set={(material) => weigh({ material, friction: null })}
        />
        <OptionalRow
          label="Mass"
          unit="g"
          scale={1e-3}
          value={weight.mass}
          otherwise={part.mass}
          set={(mass) => weigh({ mass })}
        />
        <OptionalRow
          label="Friction"
          value={weight.friction}
          otherwise={part.friction}
          set={(friction) => weigh({ friction })}
        />
        {joint_friction !== null && joint.kind !== "fixed" && (
          <OptionalRow
            label="Joint friction"
            {...(turns(joint) ? { unit: "N mm", scale: 1e-3 } : { unit: "N" })}
            value={joint.friction}
            otherwise={joint_friction}
            set={(friction) => changeJoint(id, (joint) => ({ ...joint, friction }))}
          />
        )}
      </Section>
      <Section title="What follows">
        <Row label="Volume" unit="cm³">
          <output>{formatNumber(1e6 * part.volume)}</output>
        </Row>
        <Row label="Density" unit="kg/m³">
          <output>{Math.round(part.mass / part.volume)}</output>
        </Row>
        <Row label="Centre" unit="mm">
          {part.center_of_mass.map((x, axis) => (
            <output key={axis}>{Number((1e3 * x).toFixed(1))}</output>
          ))}
        </Row>
        {INERTIA_ROWS.map((places, row) => (
          <Row key={row} label={row ? "" : "Inertia"} unit={row ? "" : "g cm²"}>
            {places.map((place) => (
              <output key={place}>{Number((1e7 * (part.inertia[place] ?? 0)).toFixed(1))}</output>
            ))}
          </Row>
        ))}
      </Section>
      <Section title="Masses">
        <Totals />
      </Section>
    </>
  );
}
