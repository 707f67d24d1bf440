// What the server says and takes: see work.rs, view.rs and command.rs. All is in the object's frame, in SI units.

export type Vec2 = [number, number];
export type Vec3 = [number, number, number];
export type Line = [Vec3, Vec3];
export type Pose = { rotation: [number, number, number, number]; translation: Vec3 };

export const PRIMITIVES = ["box", "cylinder", "sphere", "cone", "capsule", "wedge", "torus"] as const;
export type Primitive = { kind: (typeof PRIMITIVES)[number]; size: Vec3 };
export type JointKind = "fixed" | "revolute" | "prismatic" | "screw";

export type Joint = {
  kind: JointKind;
  parent: number;
  axis: Vec3;
  point: Vec3;
  limits: Vec2 | null;
  closed: number;
  pitch: number;
  mimic: [leader: number, multiplier: number, offset: number] | null;
  friction: number | null;
};

export type Weight = { mass: number | null; material: string | null; friction: number | null };
export type Posed = { pose: Pose; positions: number[] };

export type PartDraft = {
  id: number;
  name: string;
  shape: string;
  pose: Pose;
  is_unit_in_doubt: boolean;
  joint: Joint;
  weight: Weight;
};

export type Facts = {
  color: Vec3;
  bounds: Line;
  scanned_size: number;
  triangles: number;
  is_closed: boolean;
  volume: number;
  mass: number;
  mass_source: "stated" | "material" | "assumed";
  center_of_mass: Vec3;
  inertia: number[];
  friction: number;
  joint_friction: number | null;
};

export type State = {
  revision: number;
  undo: string | null;
  redo: string | null;
  work: {
    name: string;
    category: string;
    frame: Pose;
    primitive: Primitive;
    parts: PartDraft[];
    posed: Record<string, Posed>;
  };
  facts: Facts[];
  primitive: { wires: Line[]; axes: Line[]; residual: { distance: number; share_near: number } };
  materials: { name: string; density: number }[];
  frames: string[];
  export: { path: string; is_taken: boolean };
};

export type Sweep = { hits: { point: Vec3; position: number }[]; stops: [number | null, number | null] };
export type Exported = {
  path: string;
  findings: { subject: string; problem: string; remedy: string }[];
  is_stable: boolean;
};
export type Reply = { state: State; notice: string | null; exported: Exported | null };
export type Face = { part: number; point: Vec3; normal: Vec3 };
export type Side = "bottom" | "front";

export type Edit =
  | { edit: "rescale"; factor: number }
  | { edit: "fit"; kind: Primitive["kind"] | null }
  | { edit: "move_primitive"; primitive: Primitive; pose: Pose }
  | { edit: "orient_object" | "orient_part"; face: Face; side: Side }
  | { edit: "cut"; part: number; view: Pose; outline: Vec2[]; into: number | null; close: boolean }
  | { edit: "fill_holes" | "separate" | "delete" | "make_base" | "center" | "find_limits" | "fit_joint"; part: number }
  | { edit: "merge"; part: number; into: number }
  | { edit: "rename"; part: number; name: string }
  | { edit: "move_part"; part: number; motion: Pose }
  | { edit: "lay_out" | "suggest" }
  | { edit: "mate"; face: Face; onto: Face }
  | { edit: "transfer"; template: string }
  | { edit: "joint_kind"; part: number; kind: JointKind }
  | { edit: "joint"; part: number; joint: Joint }
  | { edit: "snap_axis"; part: number; line: Line }
  | { edit: "weigh"; part: number; weight: Weight }
  | { edit: "describe"; name: string; category: string }
  | { edit: "pose_on_frame"; frame: string; pixel: Vec2 | null }
  | { edit: "adjust_pose"; frame: string; posed: Posed | null; refine: boolean };

export type Command =
  { do: "undo" | "redo" | "export_labels" } | { do: "export"; replace: boolean } | { do: "edit"; edit: Edit };
