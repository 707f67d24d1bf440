"""What MuJoCo, yourdfpy and trimesh make of our files. It reads a JSON list of jobs, and prints one of answers."""

import json
import sys
from typing import Any

import mujoco
import trimesh
import yourdfpy


def link_poses(urdf: str, positions: dict[str, float]) -> dict[str, Any]:
    """Each link's 4x4 pose in both, by rows. yourdfpy sets the mimics itself, and MuJoCo takes them from it."""
    robot = yourdfpy.URDF.load(urdf, build_collision_scene_graph=True, load_collision_meshes=True)
    robot.update_cfg(positions)
    model = mujoco.MjModel.from_xml_path(urdf)
    data = mujoco.MjData(model)
    for joint in robot.robot.joints:
        if joint.mimic:
            data.joint(joint.name).qpos = positions[joint.mimic.joint] * joint.mimic.multiplier + joint.mimic.offset
        elif joint.type != "fixed":
            data.joint(joint.name).qpos = positions[joint.name]
    mujoco.mj_kinematics(model, data)

    def in_mujoco(name: str) -> list[list[float]]:
        body = data.body(name)
        return [[*row, place] for row, place in zip(body.xmat.reshape(3, 3), body.xpos, strict=True)]

    return {name: [in_mujoco(name), robot.get_transform(name)[:3].tolist()] for name in robot.link_map}


def mass_properties(mesh: str) -> dict[str, Any] | None:
    """At a density of 1; None for a mesh that is not closed."""
    body = trimesh.load_mesh(mesh)
    body.merge_vertices(merge_tex=True, merge_norm=True)
    if not body.is_volume:
        return None
    return {"volume": body.volume, "center": body.center_mass.tolist(), "inertia": body.moment_inertia.tolist()}


if __name__ == "__main__":
    with open(sys.argv[1]) as jobs:
        answers = [link_poses(**job) if "urdf" in job else mass_properties(**job) for job in json.load(jobs)]
    print(json.dumps(answers))
