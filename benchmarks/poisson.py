"""Times Open3D's Poisson reconstruction of a labelled frame's object. Usage: poisson.py FRAME"""

import json
import statistics
import sys
import timeit

import numpy as np
import open3d as o3d

VOXEL = 0.005


def main() -> None:
    frame = sys.argv[1]
    depth, mask = (np.asarray(o3d.io.read_image(f"{frame}/{name}.png")) for name in ("depth", "mask"))
    camera = o3d.io.read_pinhole_camera_intrinsic(f"{frame}/camera.json")
    own_depth = o3d.geometry.Image(depth * (mask > 0))
    cloud = o3d.geometry.PointCloud.create_from_depth_image(own_depth, camera).voxel_down_sample(VOXEL)
    cloud.estimate_normals()
    cloud.orient_normals_towards_camera_location()

    def poisson_ms(threads: int) -> float:
        def reconstruct() -> None:
            o3d.geometry.TriangleMesh.create_from_point_cloud_poisson(cloud, depth=8, n_threads=threads)

        return 1e3 * statistics.median(timeit.repeat(reconstruct, number=1, repeat=5))

    print(json.dumps({"points": len(cloud.points), "poisson_ms": min(poisson_ms(1), poisson_ms(-1))}))


if __name__ == "__main__":
    main()
