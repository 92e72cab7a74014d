#!/usr/bin/env python3
"""A bot for --bot-command: it chases the ball, runs at the goal, and shoots for the far corner.

dragback sim --size 1 --bots easy --bot-command "python3 examples/bot.py"
"""

import json
import math
import sys
from typing import Any

SHOOTING_M = 11
SLIDING_M = 2


def toward(dx: float, dy: float) -> str:
    """The nearest of the 32 directions, which go anticlockwise from +x."""
    return f"d{round(math.atan2(dy, dx) / math.tau * 32) % 32}"


def decide(frame: dict[str, Any]) -> str:
    """What to hold on the next tick."""
    me, ball = frame["players"][frame["local"][0]], frame["ball"]
    keeper = frame["keepers"][1 - me["team"]]
    sprint = " sprint" if me["stamina"] > 0.2 else ""
    if ball["carrier"] == me["seat"]:
        dx, dy = keeper["x"] - me["x"], keeper["y"] - me["y"]
        if math.hypot(dx, dy) > SHOOTING_M:
            return toward(dx, dy) + sprint
        # A shot leaves when Shoot is let go, and a diagonal aims it for a corner.
        corner = toward(math.copysign(1, dx), -math.copysign(1, me["y"]))
        return corner if frame["tick"] % 12 == 0 else corner + " shoot"
    dx, dy = ball["x"] + ball["vx"] / 4 - me["x"], ball["y"] + ball["vy"] / 4 - me["y"]
    carrier = ball["carrier"]
    is_theirs = isinstance(carrier, int) and frame["players"][carrier]["team"] != me["team"]
    slide = " pass" if is_theirs and math.hypot(dx, dy) < SLIDING_M and frame["tick"] % 2 else ""
    return toward(dx, dy) + sprint + slide


for line in sys.stdin:
    print(decide(json.loads(line)), flush=True)
