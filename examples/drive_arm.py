"""Your own controller, behind akbnet's safety filter: it moves the tool round a level circle of 5 cm radius.

With `akb launch sim` or `akb launch robot` running:  ./akb env python3 examples/drive_arm.py
"""

import copy
import math
import random
import sys
import time

import rclpy
from akbnet_msgs.msg import ArmCommand, ArmState
from rclpy.qos import qos_profile_sensor_data

RADIUS_M = 0.05
SECONDS = 6.0


class Circle:
    def __init__(self) -> None:
        self.node = rclpy.create_node("circle")
        self.commands = self.node.create_publisher(ArmCommand, "/akb/arm/command", 1)
        self.node.create_subscription(ArmState, "/akb/arm/state", self.answer, qos_profile_sensor_data)
        # One number for the whole motion. Once the arm has stopped it, for any reason, it is not followed again.
        self.session = random.randrange(1, 2**64)
        # While DDS is still meeting the other nodes, it can stall us for long enough to set off the watchdog.
        self.ready_at = time.monotonic() + 2
        self.start: ArmState | None = None
        self.exit_status: int | str | None = None

    def answer(self, state: ArmState) -> None:
        if time.monotonic() < self.ready_at:
            return
        is_ours = state.session == self.session
        if is_ours and not state.following:
            self.exit_status = f"the arm stopped: {state.stop_cause}"
            return
        if state.following and not is_ours:
            self.exit_status = "another controller is driving the arm"
            return
        if self.start is None or not is_ours:
            self.start = state  # Until the arm has heard us, we only ask it to stay.

        elapsed = state.controller_time - self.start.controller_time
        angle = math.tau * min(elapsed / SECONDS, 1)
        command = ArmCommand(session=self.session, controller_time=state.controller_time)
        command.header.frame_id = "panda_link0"
        command.tool = copy.deepcopy(self.start.tool)
        command.tool.position.x += RADIUS_M * (1 - math.cos(angle))
        command.tool.position.y += RADIUS_M * math.sin(angle)
        command.gripper_width = self.start.gripper_width
        if elapsed > SECONDS + 1:
            command.stop, self.exit_status = True, 0
        self.commands.publish(command)


if __name__ == "__main__":
    rclpy.init()
    circle = Circle()
    # If this process ends in any way, even by a crash, the arm brakes within 0.2 s.
    while circle.exit_status is None:
        rclpy.spin_once(circle.node)
    circle.node.destroy_node()
    sys.exit(circle.exit_status)
