"""Times each command that reads files, as a whole process, on an input of the usual size and on one ten times as large.

./akb env python3 benchmarks/commands.py [--seed N]
"""

import argparse
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# SIZE stands for the folder with the small or the large inputs, and N10 for 10 or 100.
COMMANDS = [
    "--help",
    "launch sim --print",
    "estimate SIZE/frame",
    "estimate SIZE/frame --overlay out.png",
    "estimate SIZE/frame --urdf twins",
    "estimate SIZE/cloud.ply",
    "objects generate --count N1 --out SIZE/objects --seed SEED",
    "objects list SIZE/objects",
    "objects analyze SIZE/objects",
    "objects import SIZE/objects --out SIZE/imported",
    "objects check SIZE/mesh.urdf",
    "objects physics SIZE/mesh.urdf --mass 0.2 --out SIZE/weighed/model.urdf",
    "objects import SIZE/mesh.urdf --out SIZE/imported",
    "eval pose --scenes N10 --seed SEED",
    "eval tracking --scenes N1 --seed SEED",
    "eval physics --scenes N10 --seed SEED",
    "eval shape --family box --views N3 --seed SEED",
    "eval grip --count N1 --seed SEED",
    "eval policy --task opening --episodes N2 --seed SEED",
]


def run(command: str) -> tuple[float, float]:
    """Its seconds, and its megabytes at most."""
    start = time.perf_counter()
    # Through GNU time, since a child of ours would count our own memory too.
    done = subprocess.run(["time", "--format=%M", "akb", *command.split()], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"akb {command} failed:\n{done.stderr}")
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1e3


def write_depth(path: Path, depth: NDArray[np.float64]) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in np.round(1e3 * depth))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", depth.shape[1], depth.shape[0], 16, 0, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def write_scene(folder: Path, scale: float, seed: int) -> None:
    """A box with its lid ajar on a table, as a frame and as a cloud. The scale is that of the pixels' number."""
    random, (width, height) = np.random.default_rng(seed), (int(side * scale**0.5) for side in (1280, 720))
    focal, half = 0.72 * width, np.sqrt(0.5)
    x, y = np.meshgrid((np.arange(width) - width / 2) / focal, (np.arange(height) - height / 2) / focal)
    rays, eye = np.stack([x, half * (1 - y), -half * (1 + y)], axis=-1) + 1e-9, np.array([0.05, -0.5, 0.5])
    depth, (long, deep, tall) = -eye[2] / rays[..., 2], random.uniform([0.08, 0.1, 0.05], [0.12, 0.16, 0.09])
    cos, sin, wall = np.cos(1.1), np.sin(1.1), 0.004
    # Each is a slab from its corner, and how that is turned about x.
    slabs = [([side * long, -deep, 0], [wall, deep, tall], np.eye(3)) for side in (-1, 1)]
    slabs += [([-long, -front, 0], [2 * long, wall, tall], np.eye(3)) for front in (0, deep)]
    slabs += [([-long, 0, tall], [2 * long, -deep, wall], np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]]))]
    for corner, size, turn in slabs:
        start, way = (eye - corner) @ turn, rays @ turn
        low, high = -start / way, (np.array(size) - start) / way
        enters, leaves = np.minimum(low, high).max(axis=-1), np.maximum(low, high).min(axis=-1)
        depth = np.where(enters < leaves, np.minimum(enters, depth), depth)
    depth += random.normal(0, 0.0005, depth.shape)

    (folder / "frame").mkdir(parents=True)
    write_depth(folder / "frame/depth.png", depth)
    matrix = [focal, 0, 0, 0, focal, 0, width / 2, height / 2, 1]
    (folder / "frame/camera.json").write_text(
        json.dumps({"width": width, "height": height, "intrinsic_matrix": matrix})
    )
    properties = "".join(f"property float {axis}\n" for axis in "xyz")
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {depth.size}\n{properties}end_header\n"
    points = np.stack([x * depth, y * depth, depth], axis=-1)
    (folder / "cloud.ply").write_bytes(header.encode() + points.astype("<f4").tobytes())


def write_mesh(folder: Path, triangles: float) -> None:
    """A bumpy ring, as an STL in a URDF."""
    count = int((triangles / 2) ** 0.5)
    around, across = np.meshgrid(*[np.arange(count) * 2 * np.pi / count] * 2)
    tube = 0.02 + 0.002 * np.sin(9 * around) * np.sin(5 * across)
    reach = 0.08 + tube * np.cos(across)
    a = np.stack([reach * np.cos(around), reach * np.sin(around), tube * np.sin(across)], axis=-1)
    b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
    records = np.zeros(2 * count**2, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
    (folder / "mesh.stl").write_bytes(bytes(80) + struct.pack("<I", len(records)) + records.tobytes())
    link = '<link name="ring"><visual><geometry><mesh filename="mesh.stl"/></geometry></visual></link>'
    (folder / "mesh.urdf").write_text(f'<robot name="ring">{link}</robot>')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=9000)
    parser.add_argument("--only", default="", help="only the commands that contain this")
    options = parser.parse_args()
    if not shutil.which("time"):
        sys.exit("GNU time is missing: install it with 'sudo apt install time'")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["XDG_CACHE_HOME"] = scratch
        for scale in (1, 10):
            write_scene(Path(f"x{scale}"), scale, options.seed)
            write_mesh(Path(f"x{scale}"), scale * 2e5)
        for command in filter(lambda command: options.only in command, COMMANDS):
            for scale in (1, 10):
                words = [str(scale * int(word[1:])) if word[0] == "N" else word for word in command.split()]
                seconds, megabytes = run(
                    " ".join(words).replace("SIZE", f"x{scale}").replace("SEED", str(options.seed))
                )
                print(f"{seconds:8.3f} s {megabytes:5.0f} MB", end="  ")
            print(command, flush=True)


if __name__ == "__main__":
    main()
