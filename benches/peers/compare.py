#!/usr/bin/env python3
"""Measures munus beside the same rules in C, NumPy and icepool, and prints the ratios as Markdown.

Each figure is of a whole process, and is the best of several rounds in which the programs take turns. Work on one
thread is timed in CPU seconds, and work on two by the clock. The peers are built in target/peers.
"""

import argparse
import json
import math
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

PEERS = Path(__file__).resolve().parent
ROOT = PEERS.parent.parent
BUILD = ROOT / "target/peers"
CASES = ROOT / "tests/cases"
DUEL = CASES / "duel-reference.toml"
CAMPAIGN = ROOT / "scenarios/iacta-alea-est/campaign.toml"
SKIRMISH = CASES / "fights/skirmish-ambush.toml"
SCENARIOS = PEERS / "scenarios"
PIG = CASES / "strategy/pig.toml"
# Each engine is set beside C that is built for the same instructions.
ENGINES = {"baseline": [], "avx2": ["-march=x86-64-v3"], "avx512": ["-march=native"]}
# A forced engine or BLAS kernel would skew the comparison, and idle BLAS threads would count against NumPy.
UNSET = ("MUNUS_ENGINE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in UNSET} | {"OPENBLAS_NUM_THREADS": "1"}

Command = Sequence[str | int | Path]
Row = list[str]


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    megabytes: float

    def metric(self, name: str) -> float:
        """Of the JSON that munus prints."""
        return float(next(row["value"] for row in json.loads(self.output)["metrics"] if row["metric"] == name))

    def figure(self, name: str) -> float:
        """Of the names and numbers that a peer prints."""
        words = self.output.split()
        return float(words[words.index(name) + 1])


@dataclass(frozen=True)
class Work:
    name: str
    scenario: Path
    trials: int
    against: str
    unit: str | None = None
    """The metric that counts what is timed, if that is not the trial."""


def call(command: Command) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=ROOT, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE, text=True).stdout


def run(command: Command) -> Run:
    *output, usage = call([BUILD / "usage", *command]).splitlines()
    seconds, peak = usage.split()
    return Run("\n".join(output), float(seconds), int(peak) / 1e6)


def by_the_clock(command: Command) -> float:
    start = time.perf_counter()
    call(command)
    return time.perf_counter() - start


def build_peers(engines: list[str]) -> None:
    call([sys.executable, "-m", "venv", BUILD])
    call([BUILD / "bin/pip", "install", "--quiet", "--disable-pip-version-check", "-r", PEERS / "requirements.txt"])
    call(["cc", "-O3", PEERS / "usage.c", "-o", BUILD / "usage"])
    for program in ("duel", "campaign", "skirmish"):
        for engine in engines:
            call(["cc", "-O3", *ENGINES[engine], PEERS / f"{program}.c", "-o", BUILD / f"{program}-{engine}"])


def build_munus() -> Path:
    messages = call(["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"])
    return next(Path(path) for line in messages.splitlines() if (path := json.loads(line).get("executable")))


class Comparison:
    def __init__(self, munus: Path, rounds: int, scale: float, engines: list[str]) -> None:
        self.munus, self.rounds, self.scale = munus, rounds, scale
        probes = ([str(munus), "odds", "1d6", "--engine", engine] for engine in engines)
        self.engines = [it[-1] for it in probes if subprocess.run(it, capture_output=True, check=False).returncode == 0]
        if not self.engines:
            sys.exit(f"this CPU cannot run {' or '.join(engines)}")
        ENVIRONMENT["MUNUS_ENGINE"] = self.engines[-1]
        build_peers(self.engines)
        self.truth = run(self.command(DUEL, "--exact")).metric("win_rate.a")

    def trials(self, at_full_scale: int) -> int:
        return math.ceil(at_full_scale * self.scale)

    def command(self, scenario: Path, *flags: str | int | Path, threads: int = 1) -> Command:
        return [self.munus, "run", scenario, "--quiet", "--format", "json", "--threads", threads, *flags]

    def best(self, timers: dict[str, Callable[[], float]]) -> dict[str, float]:
        """They take turns, so that a busy spell does not fall on one alone."""
        rounds = [{name: timer() for name, timer in timers.items()} for _ in range(self.rounds)]
        return {name: min(times[name] for times in rounds) for name in timers}

    def hold(self, peer: Run, within: float) -> None:
        if abs(peer.figure("win_rate.a") - self.truth) > within:
            sys.exit(f"a peer plays another duel: munus gives win_rate.a {self.truth}, and the peer {peer.output}")

    def peer_duel(self, program: Command, at_full_scale: int) -> float:
        trials = self.trials(at_full_scale)
        peer = run([*program, trials])
        self.hold(peer, within=3 / math.sqrt(trials))
        return peer.seconds / trials

    def each(self, scenario: Path, at_full_scale: int, engine: str, unit: str | None = None) -> float:
        """Seconds for a trial, or for one of what the metric `unit` counts in a trial."""
        trials = self.trials(at_full_scale)
        played = run(self.command(scenario, "--trials", trials, "--engine", engine))
        return played.seconds / trials / (played.metric(unit) if unit else 1)

    def peer_campaign(self, engine: str) -> float:
        trials = self.trials(30_000)
        peer = run([BUILD / f"campaign-{engine}", trials])
        ours = run(self.command(CAMPAIGN, "--trials", trials))
        for name in ("bouts", "deaths"):
            if not math.isclose(peer.figure(name), ours.metric(name), rel_tol=2 / math.sqrt(trials)):
                sys.exit(f"a peer plays another campaign: munus gives {name} {ours.metric(name)}; it, {peer.output}")
        return peer.seconds / trials

    def peer_skirmish(self, engine: str) -> float:
        trials = self.trials(500_000)
        peer = run([BUILD / f"skirmish-{engine}", trials])
        ours = run(self.command(SKIRMISH, "--trials", trials)).metric("win_rate.rome")
        if abs(peer.figure("win_rate.rome") - ours) > 4 / math.sqrt(trials):
            sys.exit(f"a peer plays another skirmish: munus gives win_rate.rome {ours}; it, {peer.output}")
        return peer.seconds / trials

    def sampling(self) -> tuple[dict[str, float], list[Row]]:
        """The seconds of each peer, and each workload on each vector width."""
        peers: dict[str, Callable[[str], float]] = {
            "C duels": lambda engine: self.peer_duel([BUILD / f"duel-{engine}"], 10_000_000),
            "NumPy duels": lambda _: self.peer_duel([BUILD / "bin/python", PEERS / "duel_numpy.py"], 3_000_000),
            "C campaigns": self.peer_campaign,
            "C skirmishes": self.peer_skirmish,
        }
        default_bout = Work("a bout of the default campaign", CAMPAIGN, 30_000, "default bouts", "bouts")
        among_eight = Work("an attack among 8 men", SCENARIOS / "eight.toml", 500_000, "attacks among 8", "attacks")
        no_look = Work("60 berths and no look", SCENARIOS / "large.toml", 2_000, "the same with no look")
        yardsticks = {work.against: work for work in (default_bout, among_eight, no_look)}
        works = [
            Work("the default campaign", CAMPAIGN, 30_000, "C campaigns"),
            Work("with fumbles, scars, a following and a purse", SCENARIOS / "house-rules.toml", 30_000, "C campaigns"),
            Work("a bout, with 60 berths in each stable", SCENARIOS / "large.toml", 5_000, "default bouts", "bouts"),
            Work("a bout, over 120 games", SCENARIOS / "long.toml", 3_000, "default bouts", "bouts"),
            Work("60 berths, and a look for the best man", SCENARIOS / "look-highest.toml", 2_000, no_look.against),
            Work("60 berths, and a ranking of all men", SCENARIOS / "look-ranking.toml", 2_000, no_look.against),
            Work("a duel of `duel-reference`", DUEL, 20_000_000, "C duels"),
            Work("the same", DUEL, 20_000_000, "NumPy duels"),
            Work("a duel of `duel-house-rules`", CASES / "duel-house-rules.toml", 10_000_000, "C duels"),
            Work("a duel of `duel-ambush`", CASES / "duel-ambush.toml", 10_000_000, "C duels"),
            Work("a skirmish of `skirmish-ambush`", SKIRMISH, 500_000, "C skirmishes"),
            Work("an attack among 64 men", SCENARIOS / "sixty-four.toml", 60_000, "attacks among 8", "attacks"),
        ]
        timers: dict[str, Callable[[], float]] = {}
        for engine in self.engines:
            timers |= {name + engine: partial(peer, engine) for name, peer in peers.items()}
            for work in [*yardsticks.values(), *works]:
                timers[work.name + engine] = partial(self.each, work.scenario, work.trials, engine, work.unit)
        best = self.best(timers)

        def measured(work: Work, engine: str) -> str:
            yardstick = work.against if work.against in peers else yardsticks[work.against].name
            return ratio(best[work.name + engine], best[yardstick + engine])

        rows = [[work.name, work.against, *(measured(work, engine) for engine in self.engines)] for work in works]
        seconds = {name: best[name + self.engines[-1]] for name in peers}
        return seconds, [["Work, on one thread", "In", *self.engines], *rows]

    def threads(self, name: str, scenario: Path, at_full_scale: int) -> Row:
        trials = self.trials(at_full_scale)
        one, two = (self.command(scenario, "--trials", trials, threads=count) for count in (1, 2))
        best = self.best({"one": partial(by_the_clock, one), "two": partial(by_the_clock, two)})
        return [f"{name} a second on two threads, over one", ratio(best["one"], best["two"])]

    def memory(self, name: str, scenario: Path, at_full_scale: int) -> list[Row]:
        counts = [self.trials(at_full_scale), self.trials(at_full_scale // 10)]
        whole, tenth = (run(self.command(scenario, "--trials", count, threads=2)).megabytes for count in counts)
        return [
            [f"peak memory, {counts[0]:,} {name}", f"{whole:.0f} MB"],
            ["the same, over that of a tenth of them", ratio(whole, tenth)],
        ]

    def rows(self) -> Row:
        trials = self.trials(10_000_000)
        with tempfile.TemporaryDirectory() as folder:
            written = run(self.command(DUEL, "--trials", trials, "--out", folder, threads=2))
        return [f"peak memory, writing {trials:,} rows", f"{written.megabytes:.0f} MB"]

    def icepool(self) -> float:
        """By its own count, which leaves out starting Python."""
        peer = run([BUILD / "bin/python", PEERS / "duel_icepool.py"])
        self.hold(peer, within=1e-8)
        return peer.figure("seconds")

    def solving(self) -> list[Row]:
        def solve(scenario: Path) -> float:
            return run(self.command(scenario, "--exact")).seconds

        types = ROOT / "scenarios/balancing/types.toml"
        best = self.best({"icepool": self.icepool, "duel": partial(solve, DUEL), "types": partial(solve, types)})
        times = f"{1000 * best['duel']:.0f} ms against {1000 * best['icepool']:.0f} ms"
        return [
            ["`duel-reference` solved, over icepool", f"{ratio(best['duel'], best['icepool'])} ({times})"],
            ["the tournament of all types solved, on one thread", f"{best['types']:.1f} s"],
        ]

    def strategy(self, name: str, scenario: Path, yardstick: Work) -> Row:
        """It takes long, and so is timed once."""
        engine = self.engines[-1]
        unit = min(self.each(yardstick.scenario, yardstick.trials, engine) for _ in range(self.rounds))
        found = run([self.munus, "strategy", scenario, "--quiet", "--threads", 1, "--engine", engine])
        runs = ratio(found.seconds, unit * yardstick.trials)
        return [f"`strategy` on {name}, in {yardstick.name}", f"{runs}, and {found.megabytes:.0f} MB"]


def ratio(of: float, to: float) -> str:
    """To three figures."""
    return f"{of / to:.{max(0, 2 - math.floor(math.log10(of / to)))}f}"


def markdown(rows: list[Row]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("munus", nargs="?", type=Path, help="the program to measure (default: build a release)")
    parser.add_argument("--rounds", type=int, default=5, help="how many times to take each time (default: 5)")
    parser.add_argument("--scale", type=float, default=1, help="the share of the trials to play (default: 1)")
    parser.add_argument("--engine", action="append", choices=ENGINES, help="measure only this one (default: all)")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not 0 < arguments.scale < math.inf:
        parser.error("--rounds and --scale must be above 0")
    munus = arguments.munus.resolve() if arguments.munus else build_munus()
    version = call([munus, "--version"]).strip()
    comparison = Comparison(munus, arguments.rounds, arguments.scale, arguments.engine or list(ENGINES))

    peers, sampling = comparison.sampling()
    print(f"{version} on {processor()}, best of {arguments.rounds}.")
    print(f"In C, a duel takes {1e9 * peers['C duels']:.1f} ns and a campaign {1e6 * peers['C campaigns']:.1f} µs.\n")
    print(markdown(sampling), flush=True)
    others = [
        [f"Work, on {comparison.engines[-1]}", "Measured"],
        comparison.threads("duels", DUEL, 100_000_000),
        comparison.threads("campaigns", CAMPAIGN, 100_000),
        *comparison.memory("duels", DUEL, 100_000_000),
        *comparison.memory("campaigns", CAMPAIGN, 1_000_000),
        comparison.rows(),
        *comparison.solving(),
        comparison.strategy("Pig to 100", PIG, Work("runs of ten million reference duels", DUEL, 10_000_000, "")),
        comparison.strategy("the default campaign", CAMPAIGN, Work("runs of 10,000 campaigns", CAMPAIGN, 10_000, "")),
    ]
    print(markdown(others), end="")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"compare.py: {error}")
