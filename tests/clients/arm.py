"""Outside controllers of the arm. The tests in ../installed start a robot, then `arm.py NAME`."""

import copy
import json
import math
import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from akbnet_msgs.msg import ArmCommand, ArmState, Physics
from client import PATIENCE_S, Client
from geometry_msgs.msg import Pose
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

LATCHED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Controller:
    """Answers every second state, which makes 25 Hz."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.states = client.listen(ArmState, "/akb/arm/state", qos_profile_sensor_data)
        self.publisher = client.node.create_publisher(ArmCommand, "/akb/arm/command", 1)
        client.wait_for("the arm", lambda: self.states and self.publisher.get_subscription_count())
        self.start: ArmState = self.states[-1]
        self.command = ArmCommand(session=random.randrange(1, 2**64), tool=copy.deepcopy(self.start.tool))
        self.command.header.frame_id = "panda_link0"
        self.command.gripper_width = self.start.gripper_width
        self.run(until=lambda state: state.session == self.command.session)

    def run(self, seconds: float = 30, until: Callable[[ArmState], bool] = lambda _: False) -> ArmState:
        """Repeats the command, and gives the last state. It ends early if the arm stops."""
        end = self.states[-1].controller_time + seconds
        while True:
            state: ArmState = self.states[-1]
            has_stopped = state.session == self.command.session and not state.following
            if has_stopped or until(state) or state.controller_time > end:
                return state
            self.command.controller_time = state.controller_time
            self.publisher.publish(self.command)
            count, deadline = len(self.states), time.monotonic() + PATIENCE_S
            while len(self.states) < count + 2:
                assert time.monotonic() < deadline, "the arm is silent"
                self.client.executor.spin_once(timeout_sec=1)

    def shift(self, x: float = 0, y: float = 0, z: float = 0) -> None:
        position = self.command.tool.position
        position.x, position.y, position.z = position.x + x, position.y + y, position.z + z

    def close(self) -> None:
        self.command.gripper_width, self.command.grip_force = 0.0, 20.0

    def report(self, state: ArmState, **more: Any) -> None:
        wanted, reached = numbers(self.command.tool), numbers(state.tool)
        turn = 2 * math.acos(min(1, abs(float(np.dot(wanted[3:], reached[3:])))))
        fields = {name: getattr(state, name) for name in ("following", "stop_cause", "hand_fault", "grasping")}
        print(json.dumps(fields | {"error_m": math.dist(wanted[:3], reached[:3]), "error_rad": turn} | more))


def numbers(pose: Pose) -> list[float]:
    at, turn = pose.position, pose.orientation
    return [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w]


def step(client: Client) -> None:
    arm = Controller(client)
    arm.shift(x=0.1)
    arm.report(arm.run(2.5))


def long_pull(client: Client) -> None:
    arm = Controller(client)
    arm.shift(y=-0.35)
    arm.run(3.5)
    # The hand points down, which is half a turn about x. This adds 1.2 rad about z.
    turn = arm.command.tool.orientation
    turn.x, turn.y, turn.z, turn.w = math.cos(0.6), math.sin(0.6), 0.0, 0.0
    arm.report(arm.run(6))


def far_target(client: Client) -> None:
    arm = Controller(client)
    arm.shift(y=-0.55)
    arm.report(arm.run())


def die_on_the_way(client: Client) -> None:
    arm = Controller(client)
    arm.shift(y=-0.35)
    arm.run(until=lambda state: state.tool.position.y < -0.13)
    os._exit(0)


def under_the_table(client: Client) -> None:
    arm = Controller(client)
    arm.shift(z=-1)
    arm.report(arm.run())


def flood(client: Client) -> None:
    arm = Controller(client)
    arm.close()
    arm.run(3)
    arm.command.gripper_width = 0.08
    arm.report(arm.run(2))


def close_and_move(client: Client) -> None:
    arm = Controller(client)
    arm.close()
    arm.run(until=lambda state: bool(state.hand_fault))
    arm.shift(x=0.05)
    arm.report(arm.run(2))


def watch(client: Client) -> None:
    """Prints when the arm's node ceases to follow, and when the estimates or the commands had ended before that."""
    last_heard: dict[str, float] = {}
    following = False

    def hear(state: ArmState) -> None:
        nonlocal following
        if following and not state.following:
            stamp = state.header.stamp.sec + state.header.stamp.nanosec * 1e-9
            print("stopped", stamp, min(last_heard.values()), file=sys.stderr, flush=True)
        following = state.following

    def note(topic: str) -> Callable[[bytes], None]:
        return lambda _: last_heard.update({topic: time.time()})

    for kind, topic in ((Physics, "/akb/physics"), (ArmCommand, "/akb/arm/command")):
        client.node.create_subscription(kind, topic, note(topic), qos_profile_sensor_data, raw=True)
    client.node.create_subscription(ArmState, "/akb/arm/state", hear, qos_profile_sensor_data)
    client.spin(3600)


def count_states(client: Client) -> None:
    states = client.listen(ArmState, "/akb/arm/state", qos_profile_sensor_data)
    client.wait_for("the arm's node", lambda: client.node.count_publishers("/akb/arm/state"))
    client.spin(1.5)
    print(len(states))


def frames(client: Client) -> None:
    states = client.listen(ArmState, "/akb/arm/state", qos_profile_sensor_data)
    moving, fixed = client.listen(TFMessage, "/tf"), client.listen(TFMessage, "/tf_static", LATCHED)
    client.wait_for("the arm and its frames", lambda: states and moving and fixed)
    links = {}
    for link in (link for message in (*fixed, moving[-1]) for link in message.transforms):
        at, turn = link.transform.translation, link.transform.rotation
        pose = {"translation": [at.x, at.y, at.z], "rotation": [turn.x, turn.y, turn.z, turn.w]}
        links[link.child_frame_id] = {"parent": link.header.frame_id, "pose": pose}
    tool = numbers(states[-1].tool)
    print(json.dumps({"tool": {"translation": tool[:3], "rotation": tool[3:]}, "links": links}))


def plan(client: Client) -> None:
    arrays = client.listen(MarkerArray, "/akb/plan", LATCHED)
    markers = client.wait_for("a plan", lambda: next((a.markers for a in arrays if len(a.markers) > 1), None))
    assert len({marker.id for marker in markers}) == len(markers)
    assert all(min(m.color.a, m.scale.x, m.scale.y, m.scale.z) > 0 for m in markers[1:])
    print(json.dumps([[point.x, point.y, point.z] for marker in markers for point in marker.points]))


def replay(client: Client) -> None:
    """Plays the commands of a motion again, as `ros2 bag play` would, and then as a session that the arm never saw."""
    commands = client.listen(ArmCommand, "/akb/arm/command", 1000)
    print("listening", file=sys.stderr, flush=True)
    client.wait_for("a whole motion", lambda: commands and commands[-1].stop)
    recorded = [command for command in commands if not command.stop]
    client.spin(3)
    publisher = client.node.create_publisher(ArmCommand, "/akb/arm/command", 10)
    for offset in (0, 1):
        for command in recorded[::3]:
            command.session ^= offset
            publisher.publish(command)
            client.spin(0.02)


if __name__ == "__main__":
    globals()[sys.argv[1]](Client())
