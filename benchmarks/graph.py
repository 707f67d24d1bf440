"""Feeds `akb launch perception` at a camera's rate, and prints the rate and the delay of its markers, and its memory.

./akb build && ./akb env python3 benchmarks/graph.py [RECORDING]
"""

import argparse
import itertools
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from akbnet_msgs.srv import MakeTwin
from sensor_msgs.msg import CameraInfo, Image
from visualization_msgs.msg import MarkerArray

sys.path.append(str(Path(__file__).parents[1] / "tests/clients"))
from client import COLOR, DEPTH, INFO, Camera, Client, Frame, image, table


def local_client(domain: str) -> Client:
    localhost = {"ROS_LOCALHOST_ONLY": "1"} if os.environ["ROS_DISTRO"] == "humble" else {}
    os.environ.update(localhost, ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_STATIC_PEERS="", ROS_DOMAIN_ID=domain)
    return Client()


def note_markers(client: Client) -> tuple[list[tuple[float, float]], Any]:
    """A list that grows by each frame's times of capture and arrival, and the subscription that fills it."""
    arrivals: list[tuple[float, float]] = []

    def note(array: MarkerArray) -> None:
        stamp = array.markers[0].header.stamp
        arrivals.append((stamp.sec + stamp.nanosec * 1e-9, time.time()))

    return arrivals, client.node.create_subscription(MarkerArray, "/akb/markers", note, 10)


@contextmanager
def launched(*arguments: str) -> Iterator[int]:
    with subprocess.Popen(["akb", "launch", *arguments]) as launcher:
        try:
            yield launcher.pid
        finally:
            launcher.send_signal(signal.SIGINT)


def megabytes(launcher: int) -> dict[str, int]:
    """The resident memory of each node."""
    nodes = [
        Path("/proc", pid)
        for task in Path(f"/proc/{launcher}/task").iterdir()
        for pid in (task / "children").read_text().split()
    ]
    pages = {(node / "comm").read_text().strip(): int((node / "statm").read_text().split()[1]) for node in nodes}
    return {name: count * os.sysconf("SC_PAGE_SIZE") // 10**6 for name, count in pages.items()}


def first_frame(client: Client, recording: str) -> Frame:
    streams = [client.listen(Image, DEPTH), client.listen(CameraInfo, INFO), client.listen(Image, COLOR)]
    with launched("bag", f"path:={recording}"):
        client.wait_for("a frame", lambda: len(streams[0]) > 2 and streams[1])
    for subscription in list(client.node.subscriptions):
        client.node.destroy_subscription(subscription)
    return Frame(*(messages[0] if messages else None for messages in streams))


def with_noise(frame: Frame, seed: int) -> Frame:
    """New ripples and holes, since the tracker would have it easy with a frame that never changes."""
    assert frame.depth is not None
    depth = np.frombuffer(frame.depth.data, np.uint16).reshape(frame.depth.height, -1).astype(float)
    rows, columns = np.indices(depth.shape) // 12
    ripples, holes = np.random.default_rng(seed).normal(size=(2, rows.max() + 1, columns.max() + 1))[:, rows, columns]
    noisy = np.where(holes > 2.3, 0, depth + 1.5e-6 * ripples * depth**2)
    return Frame(image(noisy.round().astype(np.uint16), "16UC1"), frame.info, frame.color)


def measure(client: Client, camera: Camera, frames: Iterator[Frame], rate: float, seconds: float) -> dict[str, float]:
    arrivals, subscription = note_markers(client)

    def publish() -> None:
        camera.publish(next(frames), client.node.get_clock().now().to_msg())

    client.wait_for("the first markers", lambda: len(arrivals) > 5, publish)
    start, sent = time.time(), 0
    while time.time() < start + seconds:
        publish()
        sent += 1
        # Even when it is behind, or the markers would wait in this process.
        client.spin(max(start + sent / rate - time.time(), 1e-4))
    client.spin(1)
    client.node.destroy_subscription(subscription)

    delays = np.array([(arrived - captured) * 1e3 for captured, arrived in arrivals if captured >= start])
    early, *_, late = np.array_split(delays, 4)
    return {
        "fed_hz": sent / seconds,
        "markers_hz": len(delays) / seconds,
        "first_quarter_delay_ms": float(np.median(early)),
        "last_quarter_delay_ms": float(np.median(late)),
        "p99_delay_ms": float(np.percentile(delays, 99)),
    }


def keep_asking_for_twins(client: Client) -> list[bool]:
    """A list that grows by each answer's success."""
    service, successes = client.node.create_client(MakeTwin, "/akb/make_twin"), []

    def ask() -> None:
        service.call_async(MakeTwin.Request()).add_done_callback(note)

    def note(answer: Any) -> None:
        successes.append(answer.result().success)
        ask()

    client.wait_for("the twin node", service.service_is_ready)
    ask()
    return successes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recording", nargs="?", help="its first frame is repeated with noise; default: a made-up one")
    parser.add_argument("--rate", type=float, default=30)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--overlay", action="store_true", help="watch the overlay too")
    parser.add_argument("--twins", action="store_true", help="ask for one twin after another meanwhile")
    parser.add_argument("--domain", default="49", help="a ROS domain that nothing else on this machine uses")
    options = parser.parse_args()

    client = local_client(options.domain)
    frame = first_frame(client, options.recording) if options.recording else table(width=1280, height=720)
    frames = itertools.cycle([with_noise(frame, seed) for seed in range(30)])
    overlays: list[int] = []
    if options.overlay:
        client.node.create_subscription(Image, "/akb/overlay", lambda data: overlays.append(len(data)), 1, raw=True)
    with launched("perception") as launcher:
        camera = Camera(client)
        measure(client, camera, frames, options.rate, 5)
        twins = keep_asking_for_twins(client) if options.twins else []
        before = megabytes(launcher)
        figures = measure(client, camera, frames, options.rate, options.seconds)
        memory = {name: [before[name], after] for name, after in megabytes(launcher).items()}
    print(
        json.dumps(
            {name: round(value, 1) for name, value in figures.items()}
            | {"overlays": len(overlays), "twins": sum(twins), "megabytes": memory}
        )
    )


if __name__ == "__main__":
    main()
