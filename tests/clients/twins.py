"""What trimesh and MuJoCo make of a twin.

twins.py compare URDF FRAME    # with the scan in a labelled frame's model/meshes
twins.py simulate URDF
"""

import json
import sys
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
import trimesh
import yourdfpy
from scipy.spatial import KDTree

PROBES = 3000
ALIGNMENT_POINTS = 20_000
ALIGNMENT_ROUNDS = 60


def aligned(twin: Any, scan: Any) -> Any:
    """The twin, moved as one rigid body by ICP in both directions."""
    ours, theirs = (trimesh.sample.sample_surface(one, ALIGNMENT_POINTS, seed=0)[0] for one in (twin, scan))
    motion, among_theirs = np.eye(4), KDTree(theirs)
    for _ in range(ALIGNMENT_ROUNDS):
        moved = trimesh.transform_points(ours, motion)
        sources = np.vstack([moved[::8], moved[KDTree(moved).query(theirs[::8])[1]]])
        targets = np.vstack([theirs[among_theirs.query(moved[::8])[1]], theirs[::8]])
        motion = trimesh.registration.procrustes(sources, targets, reflection=False, scale=False)[0] @ motion
    return twin.copy().apply_transform(motion)


def distance(a: Any, b: Any) -> float:
    """The mean from each surface to the other's triangles."""
    probes = (trimesh.sample.sample_surface(one, PROBES, seed=1)[0] for one in (a, b))
    return float(np.mean([to.nearest.on_surface(points)[1] for points, to in zip(probes, (b, a), strict=True)]))


def hollow(base: Any) -> float:
    """How far the middle of its top lies below its rim."""
    hits = base.ray.intersects_location([base.bounds.mean(axis=0) + np.array([0, 0, 1])], [[0, 0, -1]])[0]
    return float(base.bounds[1, 2] - hits[:, 2].max())


def compare(urdf: Path, frame: Path) -> dict[str, Any]:
    """With the twin's hinge at the labelled opening."""
    truth = json.loads((frame / "truth.json").read_text())["objects"][0]
    files = [frame / "model/meshes" / f"{part['name']}.obj" for part in truth["parts"]]
    scans = [(trimesh.load_mesh(file), part["pose"]) for file, part in zip(files, truth["parts"], strict=True)]
    scan = trimesh.util.concatenate([mesh.copy().apply_transform(pose) for mesh, pose in scans])
    boxes = trimesh.util.concatenate([mesh.bounding_box.to_mesh().apply_transform(pose) for mesh, pose in scans])

    robot = yourdfpy.URDF.load(str(urdf))
    robot.update_cfg([np.radians(truth["joints"][0]["opening_deg"])])
    parts = robot.scene.dump()
    twin = trimesh.util.concatenate(parts).apply_transform(json.loads(urdf.with_name("twin.json").read_text())["pose"])
    return {
        "distance_m": distance(aligned(twin, scan), scan),
        "scans_own_boxes_m": distance(boxes, scan),
        "hollow_m": hollow(parts[0]),
        "scans_hollow_m": hollow(scans[0][0]),
        "closed": all(part.is_volume for part in parts),
    }


def simulate(urdf: Path) -> dict[str, Any]:
    """Leaves it half open for two seconds, and gives how far its joints have moved by then."""
    model = mujoco.MjModel.from_xml_path(str(urdf))
    data = mujoco.MjData(model)
    data.qpos = start = model.jnt_range.mean(axis=1)
    mujoco.mj_step(model, data, round(2 / model.opt.timestep))
    return {
        "mass": model.body_mass.sum(),
        "drift": np.abs(data.qpos - start).max(initial=0),
        "warnings": int(data.warning.number.sum()),
    }


if __name__ == "__main__":
    paths = map(Path, sys.argv[2:])
    print(json.dumps(compare(*paths) if sys.argv[1] == "compare" else simulate(*paths)))
