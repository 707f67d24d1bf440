"""Holds the ISS keypoints of `akb objects analyze --keypoints` against Open3D's, and times Open3D on the same points.

python3 tests/clients/keypoints.py analysis/keypoints    # with Open3D installed
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import open3d as o3d
from numpy.typing import NDArray

# On a flat patch the least eigenvalue is rounding, which Open3D takes for a keypoint whenever it is positive.
FLAT = 1e-9


def is_flat(points: NDArray[np.float64], center: NDArray[np.float64], radius: float) -> bool:
    least, _, most = np.linalg.eigvalsh(np.cov(points[np.linalg.norm(points - center, axis=1) < radius].T))
    return bool(least <= FLAT * most)


def main() -> None:
    counts = dict.fromkeys(["both", "only_ours", "only_open3d", "only_open3d_on_flat_patches"], 0)
    times = []
    for path in sorted(Path(sys.argv[1]).rglob("*.csv")):
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        points, cloud = table[:, :3], o3d.geometry.PointCloud(o3d.utility.Vector3dVector(table[:, :3]))
        start = time.perf_counter()
        found = o3d.geometry.keypoint.compute_iss_keypoints(cloud)
        times.append(time.perf_counter() - start)
        ours, theirs = ({tuple(point) for point in some} for some in (points[table[:, 3] == 1], np.asarray(found.points)))
        radius = 6 * float(np.mean(cloud.compute_nearest_neighbor_distance()))
        flat = sum(is_flat(points, np.array(point), radius) for point in theirs - ours)
        for name, count in zip(counts, [len(ours & theirs), len(ours - theirs), len(theirs - ours) - flat, flat], strict=True):
            counts[name] += count
    print(json.dumps(counts | {"objects": len(times), "open3d_ms": round(1e3 * float(np.mean(times)), 1)}))


if __name__ == "__main__":
    main()
