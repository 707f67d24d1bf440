"""Reads a frame, and runs it once through the peers' Open3D steps and PyTorch network.

cold_peer.py FRAME PEERS
"""

import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any


def main() -> None:
    sys.path.append(sys.argv[2])
    # It is not used here, and loading it would count against the peers.
    sys.modules["onnxruntime"] = ModuleType("onnxruntime")
    preprocess, pointnet2, torch = map(importlib.import_module, ["preprocess", "pointnet2", "torch"])

    # The script hands its steps to its timer. The last is the whole way to the object's points.
    steps: list[Callable[[], Any]] = []
    vars(preprocess).update(median_ms=lambda step, runs: steps.append(step), report=lambda **_: None)
    preprocess.main()
    tables = pointnet2.inputs(steps[-1]().astype("float32")[None])
    with torch.no_grad():
        print(pointnet2.PointNet2().eval()(*map(torch.from_numpy, tables)).shape)


if __name__ == "__main__":
    main()
