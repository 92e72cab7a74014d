"""Times Dragback and haxball-core by turns on one core. `tools/bench` builds both and runs this."""

import importlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

ROUNDS = 9
# As long as one of our matches, so that the call itself counts for nothing.
PEER_TICKS = 10_800
PEER_TRIES = 40
SERIES = ["sim", "--matches", "500", "--json"]
EXPERTS = json.dumps({"size": 5, "seconds": 180, "mode": "brawl", "bots": "expert"})
FRAME_US = 1e6 / 60


@dataclass
class Line:
    """One row of the table, with its value in each round."""

    measure: str
    detail: str
    values: list[float]
    target: float
    is_floor: bool = False

    def is_met(self) -> bool:
        median = statistics.median(self.values)
        return median >= self.target if self.is_floor else median <= self.target

    def __str__(self) -> str:
        spread = f"({min(self.values):.2f} to {max(self.values):.2f})"
        target = f"{'at least' if self.is_floor else 'at most'} {self.target:g}"
        return (
            f"{self.measure:48}{self.detail:>9}  {statistics.median(self.values):.2f} {spread:16}"
            f"{target:14}{'met' if self.is_met() else 'MISSED'}"
        )


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peer_ns() -> float:
    """The least that a tick of haxball-core's 5v5 takes."""
    match = importlib.import_module("haxball_core").VecEnv(1, 5, 5)
    tries = [seconds(lambda: match.rollout_bench(PEER_TICKS)) for _ in range(PEER_TRIES)]
    return min(tries) / PEER_TICKS * 1e9


def run(program: str, arguments: list[str], threads: int = 1) -> bytes:
    environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
    return subprocess.check_output([program, *arguments], env=environment)


def bench(program: str, part: str) -> Any:
    return json.loads(run(program, ["bench", part, "--json"]))


def speed_up(core: str, cores: list[int]) -> float:
    """How many times as fast a series of matches is on two cores as on one."""

    def series(count: int) -> float:
        os.sched_setaffinity(0, cores[:count])
        return seconds(lambda: run(core, SERIES, threads=count))

    return series(1) / series(2)


def main(core: str, game: str, wasm: str) -> bool:
    cores = sorted(os.sched_getaffinity(0))
    os.environ["RAYON_NUM_THREADS"] = "1"
    os.sched_setaffinity(0, cores[:1])
    rounds = [(peer_ns(), bench(core, "tick")) for _ in range(ROUNDS)]
    rollbacks = [bench(game, "rollback") for _ in range(3)]

    timer = ["tests/game/golden/wasm.mjs", wasm, "rollbacks", EXPERTS]
    in_wasm = [float(run("node", [*timer, str(seed)])) for seed in range(3)]

    def with_experts(where: str, times: list[float], target: float) -> Line:
        measure = f"16 ticks of experts {where}, in percent"
        shares = [100 * it / FRAME_US for it in times]
        return Line(measure, f"{statistics.median(times):.0f} µs", shares, target)

    def against_peer(measure: str, key: str, target: float) -> Line:
        ours = statistics.median(figures[key] for _, figures in rounds)
        ratios = [figures[key] / peer for peer, figures in rounds]
        return Line(f"{measure}, in its ticks", f"{ours:.0f} ns", ratios, target)

    lines = [
        against_peer("A 5v5 tick", "step_ns", 0.4),
        against_peer("Snapshot, checksum and restore", "snapshot_ns", 0.25),
        against_peer("Ten bots deciding", "ten_bots_ns", 6),
        Line(
            "An 8-tick rollback, in percent of a frame",
            f"{statistics.median(it['rollback_us_median'] for it in rollbacks):.0f} µs",
            [100 * it["rollback_share_of_60_hz"] for it in rollbacks],
            3,
        ),
        with_experts("natively", [it["expert_rollback_us_99th"] for it in rollbacks], 10),
        with_experts("in wasm", in_wasm, 25),
    ]
    if len(cores) >= 2:
        speed_ups = [speed_up(core, cores) for _ in range(3)]
        lines.append(Line("sim --matches, two cores against one", "", speed_ups, 1.8, True))
    print(f"A tick of haxball-core: {statistics.median(peer for peer, _ in rounds):.0f} ns")
    print(*lines, sep="\n")
    return all(line.is_met() for line in lines)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
