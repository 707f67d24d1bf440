"""Holds the ISS keypoints of `akb objects analyze --keypoints` against Open3D's, and times Open3D on the same points.

Usage: keypoints.py analysis/keypoints
"""

import json
import math
import sys
import time
from collections import Counter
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
    counts: Counter[str] = Counter()
    times = []
    for path in sorted(Path(sys.argv[1]).rglob("*.csv")):
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        points, cloud = table[:, :3], o3d.geometry.PointCloud(o3d.utility.Vector3dVector(table[:, :3]))
        start = time.perf_counter()
        found = o3d.geometry.keypoint.compute_iss_keypoints(cloud)
        times.append(time.perf_counter() - start)
        ours, theirs = (
            {tuple(point) for point in some} for some in (points[table[:, 3] == 1], np.asarray(found.points))
        )
        resolution = float(np.mean(cloud.compute_nearest_neighbor_distance()))
        counts["both"] += len(ours & theirs)
        for point in theirs - ours:
            counts["only_open3d_flat" if is_flat(points, np.array(point), 6 * resolution) else "only_open3d"] += 1
        # Two of our keypoints are this close only if they are equally salient. Open3D's rounding then picks one.
        for point in ours - theirs:
            is_tie = any(math.dist(point, other) < 4 * resolution for other in ours - {point})
            counts["only_ours_tied" if is_tie else "only_ours"] += 1
    print(json.dumps(dict(counts) | {"objects": len(times), "open3d_ms": round(1e3 * float(np.mean(times)), 1)}))


if __name__ == "__main__":
    main()
