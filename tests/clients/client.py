"""A researcher's own rclpy node: it listens to the graph, and can stand in for the camera."""

import array
import atexit
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import rclpy
from builtin_interfaces.msg import Time
from numpy.typing import NDArray
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image

DEPTH = "/camera/camera/aligned_depth_to_color/image_raw"
INFO = "/camera/camera/aligned_depth_to_color/camera_info"
COLOR = "/camera/camera/color/image_raw"
OPTICAL_FRAME = "camera_color_optical_frame"

# Only a failing test waits this long.
PATIENCE_S = 90.0

T = TypeVar("T")


@dataclass
class Frame:
    """The messages of one capture. A test may damage them, or leave one out."""

    depth: Image | None
    info: CameraInfo | None
    color: Image | None = None


class Client:
    def __init__(self) -> None:
        rclpy.init()
        self.node = rclpy.create_node("client")
        # A process that leaves without this delays the discovery of the next.
        atexit.register(self.node.destroy_node)
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(self.node)

    def listen(self, kind: type, topic: str, qos: QoSProfile | int = 10) -> list[Any]:
        """A list that grows as messages come. Like RViz, it asks for reliable delivery unless told otherwise."""
        messages: list[Any] = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def spin(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.executor.spin_once(timeout_sec=left)

    def wait_for(self, what: str, found: Callable[[], T | None], meanwhile: Callable[[], object] = lambda: None) -> T:
        end = time.monotonic() + PATIENCE_S
        while not (result := found()):
            assert time.monotonic() < end, f"waited in vain for {what}"
            meanwhile()
            self.spin(0.3)
        return result


class Camera:
    """Publishes as a driver does. Best effort, unless told otherwise."""

    def __init__(self, client: Client, qos: QoSProfile | int = qos_profile_sensor_data) -> None:
        self.depth = client.node.create_publisher(Image, DEPTH, qos)
        self.info = client.node.create_publisher(CameraInfo, INFO, qos)
        self.color = client.node.create_publisher(Image, COLOR, qos)

    def publish(self, frame: Frame, stamp: Time) -> None:
        for publisher, message in ((self.depth, frame.depth), (self.info, frame.info), (self.color, frame.color)):
            if message is not None:
                message.header.stamp = stamp
                message.header.frame_id = message.header.frame_id or OPTICAL_FRAME
                publisher.publish(message)


def image(pixels: NDArray[Any], encoding: str) -> Image:
    height, width = pixels.shape[:2]
    data = array.array("B", pixels.tobytes())
    return Image(height=height, width=width, encoding=encoding, step=pixels.strides[0], data=data)


def table(with_box: bool = True, width: int = 640, height: int = 360) -> Frame:
    """A table seen from 45 degrees above and 0.7 m away, and on it a block of 20 x 14 x 10 cm."""
    focal = 0.72 * width
    columns, rows = np.meshgrid((np.arange(width) - width / 2) / focal, (np.arange(height) - height / 2) / focal)
    half = np.sqrt(0.5)
    rays = np.stack([columns, half * (1 - rows), -half * (1 + rows)], axis=-1) + 1e-9
    eye = np.array([0.0, -0.5, 0.5])
    depth = -eye[2] / rays[..., 2]
    if with_box:
        low, high = (np.array([-0.1, -0.07, 0.0]) - eye) / rays, (np.array([0.1, 0.07, 0.1]) - eye) / rays
        enters, leaves = np.minimum(low, high).max(axis=-1), np.maximum(low, high).min(axis=-1)
        depth = np.where(enters < leaves, enters, depth)
    info = CameraInfo(width=width, height=height, k=[focal, 0.0, width / 2, 0.0, focal, height / 2, 0.0, 0.0, 1.0])
    color = np.full((height, width, 3), (10, 60, 110), np.uint8)
    return Frame(image(np.round(depth * 1000).astype(np.uint16), "16UC1"), info, image(color, "rgb8"))
