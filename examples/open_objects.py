"""A client of the manipulate action: it opens one simulated scene after another, and counts the successes.

With `akb launch sim` running:  ./akb env python3 examples/open_objects.py [SCENES]
"""

import sys
import time
from typing import Any

import rclpy
from akbnet_msgs.action import Manipulate
from akbnet_msgs.msg import SimTruth
from rclpy.action import ActionClient
from rclpy.qos import qos_profile_sensor_data
from std_srvs.srv import Trigger

SETTLING_S = 1.0


class Opener:
    def __init__(self) -> None:
        self.node = rclpy.create_node("opener")
        self.action = ActionClient(self.node, Manipulate, "/akb/manipulate")
        self.reset = self.node.create_client(Trigger, "/akb/sim/reset")
        if not (self.action.wait_for_server(30) and self.reset.wait_for_service(30)):
            sys.exit("is `akb launch sim` running, in this ROS domain?")

    def wait(self, future: rclpy.Future) -> Any:
        rclpy.spin_until_future_complete(self.node, future)
        return future.result()

    def truth(self) -> SimTruth:
        time.sleep(SETTLING_S)
        future = rclpy.Future()
        listener = self.node.create_subscription(SimTruth, "/akb/sim/truth", future.set_result, qos_profile_sensor_data)
        truth = self.wait(future)
        self.node.destroy_subscription(listener)
        return truth

    def open_next(self) -> bool:
        scene = self.wait(self.reset.call_async(Trigger.Request())).message
        wanted = self.truth()
        goal = self.wait(self.action.send_goal_async(Manipulate.Goal(opening=wanted.goal, unit=wanted.unit)))
        result = self.wait(goal.get_result_async()).result
        truth = self.truth()
        print(f"{scene}: {truth.opening:.3f} of {truth.goal:.3f} {truth.unit}, {truth.success}. {result.message}")
        return bool(truth.success and not truth.held)


if __name__ == "__main__":
    rclpy.init()
    opener, scenes = Opener(), int(sys.argv[1]) if sys.argv[1:] else 20
    print(f"{sum(opener.open_next() for _ in range(scenes))} of {scenes} succeeded")
