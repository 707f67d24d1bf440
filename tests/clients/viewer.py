"""Subscribes to what launch/akbnet.rviz shows, as RViz would, and tells of each topic's first message."""

import contextlib
import sys
from functools import partial

from client import Client
from geometry_msgs.msg import WrenchStamped
from rclpy.executors import ExternalShutdownException
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import Image, PointCloud2
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
TOPICS = {
    "/akb/points": (PointCloud2, 1),
    "/akb/markers": (MarkerArray, 1),
    "/akb/plan": (MarkerArray, LATCHED),
    "/akb/arm/wrench": (WrenchStamped, 1),
    "/akb/overlay": (Image, 1),
    "/robot_description": (String, LATCHED),
    "/tf": (TFMessage, 100),
    "/tf_static": (TFMessage, LATCHED),
}


def main() -> None:
    client, missing = Client(), set(TOPICS)

    def note(topic: str, _message: bytes) -> None:
        if topic in missing:
            missing.remove(topic)
            print(topic, "" if missing else "and so everything has come", file=sys.stderr)

    for topic, (kind, qos) in TOPICS.items():
        client.node.create_subscription(kind, topic, partial(note, topic), qos, raw=True)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        client.executor.spin()


if __name__ == "__main__":
    main()
