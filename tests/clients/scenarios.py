"""What an outside client expects of a running graph. The tests in ../installed start one, then `scenarios.py NAME`."""

import array
import itertools
import json
import math
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from akbnet_msgs.msg import ArmState, Articulation, Joint, ObjectCloud, ObjectClouds, Physics
from akbnet_msgs.srv import MakeTwin
from builtin_interfaces.msg import Time
from client import COLOR, DEPTH, INFO, OPTICAL_FRAME, Camera, Client, Frame, image, table
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Quaternion, TransformStamped, Vector3
from rcl_interfaces.msg import Parameter
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray


class Perception:
    """Feeds `akb launch perception`. Each frame gets a stamp of its own, by which its results are known."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.camera = Camera(client)
        self.articulations = client.listen(Articulation, "/akb/articulation")
        self.diagnostics = client.listen(DiagnosticArray, "/diagnostics")
        self.seconds = itertools.count(1000)

    def feed(self, frame: Frame, what: str, found: Callable[[list[int]], Any]) -> Any:
        """Repeats the frame, since best effort may lose it, until `found` makes something of the stamps so far."""
        sent: list[int] = []

        def send() -> None:
            sent.append(next(self.seconds))
            self.camera.publish(frame, Time(sec=sent[-1]))

        return self.client.wait_for(what, lambda: found(sent), send)

    def result(self, frame: Frame, messages: list[Any] | None = None) -> Any:
        results = self.articulations if messages is None else messages
        return self.feed(frame, "a result", lambda sent: next((m for m in results if second(m) in sent), None))

    def complaints(self) -> str:
        return "\n".join(status.message for message in self.diagnostics for status in message.status)


def second(message: Any) -> int:
    return int((message.markers[0] if isinstance(message, MarkerArray) else message).header.stamp.sec)


def bad_frames(client: Client) -> None:
    graph = Perception(client)
    good, small = table(), table(width=320, height=180)
    truncated = table().depth
    assert truncated is not None
    truncated.data = truncated.data[:1000]
    uncalibrated = CameraInfo(width=640, height=360)

    def is_refused(frame: Frame, *cause: str) -> None:
        graph.diagnostics.clear()
        stamps = graph.feed(frame, f"{cause}", lambda sent: all(part in graph.complaints() for part in cause) and sent)
        assert len(graph.result(good).objects) == 1
        assert not any(second(message) in stamps for message in graph.articulations), f"{cause} gave a result"

    is_refused(Frame(good.depth, None), "no intrinsics", "camera_info")
    is_refused(Frame(None, good.info), "no depth image", "image_raw")
    is_refused(Frame(truncated, good.info), "1000 bytes")
    is_refused(Frame(Image(encoding="16UC1"), good.info), "0x0")
    # It tells the policy that the camera lives, as a camera on the wrist must when it is too near to see.
    blank = Frame(image(np.zeros((360, 640), np.uint16), "16UC1"), good.info)
    assert not graph.result(blank).objects
    graph.feed(blank, "the complaint", lambda _: "no pixel has a depth" in graph.complaints())
    is_refused(Frame(good.color, good.info), "rgb8")
    is_refused(Frame(small.depth, good.info), "320x180", "640x360")
    is_refused(Frame(good.depth, uncalibrated), "calibrated camera")


def bad_clouds(client: Client) -> None:
    graph = Perception(client)
    clouds = client.node.create_publisher(ObjectClouds, "/akb/clouds", 1)
    for points, cause in (([0.0] * 4, "threes"), ([math.nan] * 300, "not finite")):
        cloud = ObjectCloud(points=points)
        cloud.support_normal.z = -1.0
        message = ObjectClouds(objects=[cloud])
        client.wait_for(cause, lambda: cause in graph.complaints(), lambda: clouds.publish(message))  # noqa: B023
    assert len(graph.result(table()).objects) == 1


def point_clouds(client: Client) -> None:
    frame = table()
    assert frame.depth is not None and frame.info is not None
    depth = np.frombuffer(frame.depth.data, np.uint16).reshape(360, 640) / 1000
    columns, rows = np.meshgrid((np.arange(640) - 320) / frame.info.k[0], (np.arange(360) - 180) / frame.info.k[4])
    points = np.stack([columns * depth, rows * depth, depth], axis=-1).astype(np.float32)
    fields = [PointField(name=name, offset=4 * n, datatype=PointField.FLOAT32, count=1) for n, name in enumerate("xyz")]
    cloud = PointCloud2(height=360, width=640, fields=fields, point_step=12, row_step=12 * 640)
    cloud.header.frame_id, cloud.data = OPTICAL_FRAME, array.array("B", points.tobytes())
    publisher = client.node.create_publisher(PointCloud2, "/lab/points", 1)
    results = client.listen(Articulation, "/akb/articulation")
    (block,) = client.wait_for("a result", lambda: results, lambda: publisher.publish(cloud))[0].objects
    size = block.parts[0].size
    assert np.allclose(sorted([size.x, size.y, size.z]), [0.1, 0.14, 0.2], atol=0.012), size


def twin(client: Client) -> None:
    graph, frame = Perception(client), table()
    service = client.node.create_client(MakeTwin, "/akb/make_twin")
    (block,) = graph.result(frame).objects
    client.wait_for("the service", service.service_is_ready)

    def ask(**request: Any) -> Any:
        answer = service.call_async(MakeTwin.Request(**request))
        return graph.feed(frame, "an answer", lambda _: answer.result())

    with tempfile.TemporaryDirectory() as folder:
        assert "absolute" in ask(folder="twins").message
        assert "no object is confident" in ask(folder=folder).message
        assert "kilograms" in ask(folder=folder, id=block.id, masses=["heavy"]).message
        assert not any(Path(folder).iterdir())
        (urdf,) = ask(folder=folder, id=block.id, masses=["0.25"]).urdfs
        assert '<mass value="0.25"' in Path(urdf).read_text()

    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    shown = client.listen(MarkerArray, "/akb/twin", latched)
    _, mesh = client.wait_for("the twin's markers", lambda: shown)[0].markers
    corners = np.array([[corner.x, corner.y, corner.z] for corner in mesh.points])
    assert mesh.type == Marker.TRIANGLE_LIST and mesh.header.frame_id == OPTICAL_FRAME
    assert np.allclose(sorted(np.ptp(corners, axis=0)), [0.1, 0.14, 0.2], atol=0.015), np.ptp(corners, axis=0)
    assert np.allclose([mesh.color.r, mesh.color.g, mesh.color.b], np.array([10, 60, 110]) / 255)


def robot_in_view(client: Client) -> None:
    """The block is declared to be the robot's foot."""
    graph = Perception(client)
    clouds = client.listen(ObjectClouds, "/akb/clouds")

    def points(message: ObjectClouds) -> int:
        return sum(len(cloud.points) for cloud in message.objects)

    whole = points(graph.result(table(), clouds))
    link = TransformStamped(child_frame_id=OPTICAL_FRAME)
    link.header.frame_id = "panda_link0"
    link.transform.translation = Vector3(x=-0.04, y=-0.5, z=0.45)
    link.transform.rotation = Quaternion(x=-math.sin(3 * math.pi / 8), w=math.cos(3 * math.pi / 8))
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    client.node.create_publisher(TFMessage, "/tf_static", latched).publish(TFMessage(transforms=[link]))
    states, state = client.node.create_publisher(ArmState, "/akb/arm/state", 1), ArmState()
    state.header.frame_id, state.header.stamp = "panda_link0", Time(sec=5000)

    def send() -> None:
        states.publish(state)
        graph.camera.publish(table(), state.header.stamp)

    client.wait_for("the robot to be left out", lambda: points(clouds[-1]) < whole / 4, send)


def time_jumps_back(client: Client) -> None:
    graph = Perception(client)
    overlays = client.listen(Image, "/akb/overlay")
    graph.result(table(), overlays)
    graph.seconds = itertools.count(0)
    graph.result(table(), overlays)


def rviz_outputs(client: Client) -> None:
    graph = Perception(client)
    arrays = client.listen(MarkerArray, "/akb/markers")
    clouds = client.listen(PointCloud2, "/akb/points")
    physics = client.listen(Physics, "/akb/physics")
    outputs = [graph.articulations, arrays, clouds, physics]

    def all_from_one_frame(sent: list[int]) -> list[Any] | None:
        stamps = set(sent).intersection(*({second(message) for message in messages} for messages in outputs))
        return [next(m for m in messages if second(m) == min(stamps)) for messages in outputs] if stamps else None

    articulation, shown, cloud, masses = graph.feed(table(), "every output", all_from_one_frame)
    (block,) = articulation.objects
    assert articulation.header.frame_id == OPTICAL_FRAME
    assert [part.mass > 0 for part in masses.objects[0].parts] == [True] * len(block.parts)

    assert len({(marker.ns, marker.id) for marker in shown.markers}) == len(shown.markers)
    drawn = [marker for marker in shown.markers if marker.action == Marker.ADD]
    assert sum(marker.type == Marker.CUBE for marker in drawn) == len(block.parts)
    assert sum(marker.type == Marker.ARROW for marker in drawn) == len(block.joints)
    for marker in drawn:
        turn = marker.pose.orientation
        assert marker.header == articulation.header
        assert min(marker.color.a, marker.scale.x, marker.scale.y, marker.scale.z) > 0
        assert math.isclose(math.hypot(turn.x, turn.y, turn.z, turn.w), 1)

    assert [(field.name, field.offset) for field in cloud.fields] == [("x", 0), ("y", 4), ("z", 8), ("rgb", 12)]
    points = np.frombuffer(cloud.data, np.float32).reshape(cloud.width * cloud.height, cloud.point_step // 4)
    assert len(points) > 500
    assert np.linalg.norm(points[:, :3] - [0, -0.035, 0.67], axis=1).max() < 0.16

    emptied = graph.result(table(with_box=False), arrays)
    assert [marker.action for marker in emptied.markers] == [Marker.DELETEALL]


def overlay(client: Client) -> None:
    graph = Perception(client)
    graph.result(table())
    assert graph.camera.color.get_subscription_count() == 0, "colour is received although nobody looks"
    overlays = client.listen(Image, "/akb/overlay")

    def shares_of_table_color(frame: Frame, is_right: Callable[[float], bool]) -> None:
        def share(message: Image) -> float:
            pixels = np.frombuffer(message.data, np.uint8).reshape(360, 640, 3)
            return float((pixels == (10, 60, 110)).all(axis=-1).mean())

        graph.feed(frame, "an overlay", lambda sent: any(second(m) in sent and is_right(share(m)) for m in overlays))

    shares_of_table_color(table(), lambda share: 0.5 < share < 1)
    unregistered = table()
    assert unregistered.color is not None
    unregistered.color.header.frame_id = "another_optical_frame"
    shares_of_table_color(unregistered, lambda share: share == 0)
    client.wait_for("a warning", lambda: "another_optical_frame" in graph.complaints())


def parameters(client: Client) -> None:
    def call(kind: Any, name: str, request: Any) -> Any:
        service = client.node.create_client(kind, f"/akb/overlay/{name}")
        answers = []
        return client.wait_for(
            name,
            lambda: next((answer.result() for answer in answers if answer.done()), None),
            lambda: answers.append(service.call_async(request)),
        )

    refusal = call(SetParameters, "set_parameters", SetParameters.Request(parameters=[Parameter(name="max_rate")]))
    assert not refusal.results[0].successful
    (value,) = call(GetParameters, "get_parameters", GetParameters.Request(names=["max_rate"])).values
    print(json.dumps(value.integer_value))


def first_joint(client: Client) -> None:
    articulations = client.listen(Articulation, "/akb/articulation")
    message = client.wait_for("an articulation", lambda: articulations)[0]
    joints = [
        {
            "type": {Joint.REVOLUTE: "revolute", Joint.PRISMATIC: "prismatic"}[joint.kind],
            "axis": [joint.axis.x, joint.axis.y, joint.axis.z],
            "point": [joint.point.x, joint.point.y, joint.point.z],
            "opening_deg": math.degrees(joint.opening),
        }
        for found in message.objects
        for joint in found.joints
    ]
    print(json.dumps({"frame": message.header.frame_id, "second": second(message), "joints": joints}))


def first_frame(client: Client) -> None:
    streams = [client.listen(Image, DEPTH), client.listen(CameraInfo, INFO), client.listen(Image, COLOR)]

    def together() -> list[Any] | None:
        return next((list(m) for m in itertools.product(*streams) if m[0].header == m[1].header == m[2].header), None)

    depth, info, color = client.wait_for("depth, intrinsics and colour with one header", together)
    # Only now, so that it is the latched message that arrives.
    links = client.listen(TFMessage, "/tf_static", QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL))
    (link,) = client.wait_for("/tf_static", lambda: links)[0].transforms
    readings = np.frombuffer(depth.data, np.uint16)
    report = {
        "sizes": [[message.width, message.height] for message in (depth, info, color)],
        "encodings": [depth.encoding, color.encoding],
        "frames": [link.header.frame_id, link.child_frame_id, depth.header.frame_id],
        "fx": info.k[0],
        "median_mm": float(np.median(readings[readings > 0])),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    globals()[sys.argv[1]](Client())
