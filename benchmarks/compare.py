"""`./akb compare`: our benchmarks beside the peers', one after the other, and the ratios. Run it on an idle machine."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


@dataclass
class Row:
    what: str
    ours: float
    theirs: float
    unit: str
    target: float

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours if self.unit == "ms" else self.ours / self.theirs


def output_of(*command: str | Path, **environment: str) -> str:
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"akb: {' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def figures(*command: str | Path, **environment: str) -> Any:
    print("running", *command, file=sys.stderr)
    output = output_of(*command, **environment)
    return json.loads(output[output.index("{") :])


def process_ms(*command: str | Path) -> float:
    print("running", *command, file=sys.stderr)
    return 1e3 * statistics.median(timeit.repeat(lambda: output_of(*command), number=1, repeat=5))


def rows(peers: Path, scratch: Path) -> Iterator[Row]:
    run, frame = peers / "run", peers.parent / "data/real_box"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    prefix = Path(os.environ.get("PEERS_PREFIX") or cache / "akbnet-peers")
    python: list[str | Path] = ["env", "-u", "LD_LIBRARY_PATH", "-u", "PYTHONPATH", prefix / "bin/python", "-B"]

    open3d_ms = figures(run, "preprocess", frame)["open3d_object_ms"]
    network_ms = min(figures(run, "pointnet2", "infer").values())
    ours = figures("akb", "bench", "frame", "--json", "--input", frame)
    yield Row("A frame to joints and physics", ours["frame_ms"], open3d_ms + network_ms, "ms", 5)
    yield Row("The network, and our solver too", ours["pose_ms"], network_ms, "ms", 2)

    theirs = process_ms(*python, HERE / "cold_peer.py", frame, peers)
    yield Row("A whole process for one frame", process_ms("akb", "estimate", frame), theirs, "ms", 5)

    ours, theirs = (
        figures("akb", "bench", "twin", "--json", "--input", frame),
        figures(*python, HERE / "poisson.py", frame)["poisson_ms"],
    )
    yield Row("A frame to a saved twin", ours["twin_ms"], theirs, "ms", 1)

    output_of("akb", "objects", "generate", "--count", "2", "--out", scratch / "objects")
    analyze: list[str | Path] = ["akb", "objects", "analyze", scratch / "objects", "--out", scratch]
    ours = figures(*analyze, "--keypoints", "--json", RAYON_NUM_THREADS="1")
    theirs = figures(*python, HERE / "keypoints.py", scratch / "keypoints", OMP_NUM_THREADS="1")["open3d_ms"]
    yield Row("ISS keypoints, on one thread", ours["iss_ms"], theirs, "ms", 1)

    ours, theirs = (
        figures("akb", "bench", "train", "--json"),
        figures(run, "pointnet2", "train")["pytorch_samples_per_s"],
    )
    yield Row("Training the pose network", ours["samples_per_s"], theirs, "samples/s", 40)
    yield Row("The same at the paper's size", ours["paper_samples_per_s"], theirs, "samples/s", 1.5)

    ours, sb3 = figures("akb", "bench", "rl", "--json"), figures(run, "rl")
    for name in ("sac", "tqc"):
        yield Row(name.upper(), ours[f"{name}_updates_per_s"], sb3[f"sb3_{name}_updates_per_s"], "updates/s", 2)

    ours, theirs = figures("akb", "bench", "sim", "--json"), max(figures(run, "sim").values())
    yield Row("The training environment", ours["real_time"], theirs, "x real time", 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, default=HERE / "../../shared/peers")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    peers = options.peers.resolve()
    if not (peers / "run").is_file():
        sys.exit(f"akb: {peers} does not hold the peers' benchmarks: name their folder with --peers")

    with tempfile.TemporaryDirectory() as scratch:
        table = list(rows(peers, Path(scratch)))
    if options.json:
        print(json.dumps([vars(row) | {"ratio": row.ratio} for row in table], indent=2))
        return
    print(f"{'':34}{'ours':>8}{'peer':>8}  {'':12}{'ratio':>6}{'target':>8}")
    for row in table:
        verdict = "" if row.ratio >= row.target else "  missed"
        print(f"{row.what:34}{row.ours:8.1f}{row.theirs:8.1f}  {row.unit:12}{row.ratio:6.1f}{row.target:8}{verdict}")


if __name__ == "__main__":
    main()
