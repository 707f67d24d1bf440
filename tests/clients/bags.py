"""The `rosbags` package as an outside reader and writer of recordings. Needs no ROS.

bags.py read MCAP                        prints how many messages each topic has, having decoded them all
bags.py write FOLDER none|file|message   writes three frames of a wall 1.5 m away, the second of them truncated
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore


def read(path: Path) -> None:
    counts: Counter[str] = Counter()
    with AnyReader([path]) as reader:
        for connection, _, data in reader.messages():
            reader.deserialize(data, connection.msgtype)
            counts[connection.topic] += 1
    print(json.dumps(counts))


def write(folder: Path, compression: str) -> None:
    store = get_typestore(Stores.ROS2_JAZZY)
    types = {name.rpartition("/")[2]: kind for name, kind in store.types.items()}
    depth, color = np.full(64 * 48, 1500, np.uint16).view(np.uint8), np.zeros(64 * 48 * 3, np.uint8)
    matrix, region = np.array([60.0, 0, 32, 0, 60, 24, 0, 0, 1]), types["RegionOfInterest"](0, 0, 0, 0, False)

    writer = Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP)
    writer.set_compression(CompressionMode[compression.upper()], CompressionFormat.ZSTD)
    with writer:
        topics = {"/cam/depth/image": "Image", "/cam/depth/camera_info": "CameraInfo", "/cam/rgb/image": "Image"}
        connections = [
            writer.add_connection(topic, f"sensor_msgs/msg/{kind}", typestore=store) for topic, kind in topics.items()
        ]
        for index in range(3):
            nanoseconds = index * 100_000_000
            header = types["Header"](types["Time"](0, nanoseconds), "cam_optical")
            messages = [
                types["Image"](header, 48, 64, "16UC1", 0, 128, depth[:100] if index == 1 else depth),
                types["CameraInfo"](header, 48, 64, "", np.zeros(5), matrix, np.zeros(9), np.zeros(12), 0, 0, region),
                types["Image"](header, 48, 64, "bgr8", 0, 192, color),
            ]
            for connection, message in zip(connections, messages, strict=True):
                writer.write(connection, nanoseconds, store.serialize_cdr(message, connection.msgtype))


if __name__ == "__main__":
    if sys.argv[1] == "read":
        read(Path(sys.argv[2]))
    else:
        write(Path(sys.argv[2]), sys.argv[3])
