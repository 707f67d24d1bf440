"""Runs the simulated graph with a 30 Hz camera and one goal after another, and prints ten lines of figures.

./akb env python3 benchmarks/soak.py [--minutes 30]
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from graph import launched, local_client, megabytes, note_markers

OPENER = Path(__file__).parents[1] / "examples/open_objects.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--task", default="pulling")
    parser.add_argument("--domain", default="49", help="a ROS domain that nothing else on this machine uses")
    options = parser.parse_args()

    client, seconds = local_client(options.domain), options.minutes * 6
    arrivals, _ = note_markers(client)
    with launched("sim", "fps:=30", f"task:={options.task}") as launcher:
        opener = subprocess.Popen([sys.executable, "-u", OPENER, "1000000"], stdout=subprocess.PIPE, text=True)
        try:
            client.wait_for("the first markers", lambda: arrivals)
            for tenth in range(1, 11):
                arrivals.clear()
                client.spin(seconds)
                delays = [1e3 * (arrived - captured) for captured, arrived in arrivals]
                median, p99 = np.percentile(delays, [50, 99]).round(1)
                figures = {"markers_hz": round(len(delays) / seconds, 1), "delay_ms": median, "p99_delay_ms": p99}
                print(json.dumps({"minute": tenth * seconds / 60} | figures | megabytes(launcher)), flush=True)
        finally:
            opener.kill()
        goals = opener.communicate()[0].splitlines()
    print(json.dumps({"goals": len(goals), "successes": sum(", True. " in goal for goal in goals)}))


if __name__ == "__main__":
    main()
