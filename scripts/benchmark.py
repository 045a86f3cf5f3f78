#!/usr/bin/env python3
"""Time Stemma beside spaCy in one run, and print the speed table of docs/benchmarks.md.

Stemma is timed as a whole process, start-up included, and the best of a few runs counts.
Rows for other models than the built-in one appear if accuracy.py has left them in the work folder.
Run it on a quiet Linux machine.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from common import ROOT, absolute, build_stemma, header, install_peers, row, run

SENTENCE = "The committee said on Tuesday that it would review the proposal before the end of the current budget year."
ON_RAW_TEXT = ["ewt-accurate", "ewt-lstm-transition", "ewt-chenmanning"]
ON_GIVEN_WORDS = ["ewt", "ewt-lstm-transition", "ewt-chenmanning", "ewt-chenmanning-gold", "ewt-linear-transition-gold", "ewt-linear-graph-gold"]


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


def measure(command: list[str | Path], output: Path, repeats: int, env: dict[str, str] | None = None) -> Usage:
    """Return a command's least wall time and greatest peak memory."""
    runs = []
    for _ in range(repeats):
        with output.open("wb") as stdout:
            began = time.perf_counter()
            process = subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL, env=os.environ | (env or {}))
            _, status, usage = os.wait4(process.pid, 0)
            runs.append(Usage(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6))
        if status != 0:
            sys.exit(f"{' '.join(map(str, command))} failed")
    return Usage(min(r.seconds for r in runs), max(r.megabytes for r in runs))


@dataclass(frozen=True)
class Job:
    model: str
    threads: int = 1
    kernel: str = ""


@dataclass(frozen=True)
class Bench:
    stemma: Path
    peers: Path
    work: Path

    def spacy(self, text: Path, mode: str) -> float:
        return float(run(self.peers / "python", ROOT / "scripts/time_spacy.py", text, mode))

    def infer(self, job: Job, path: Path) -> tuple[float, float]:
        """Return words a second and peak megabytes."""
        output, chosen = self.work / "timed.conllu", job.model if job.model == "english" else self.work / f"{job.model}.model"
        command = [self.stemma, "infer", "--model", chosen, "--threads", str(job.threads), path]
        usage = measure(command, output, 1 if path.suffix == ".gz" else 3, {"STEMMA_KERNEL": job.kernel} if job.kernel else None)
        with output.open("rb") as lines:
            return sum(line.split(b"\t", 1)[0].isdigit() for line in lines) / usage.seconds, usage.megabytes

    def has(self, model: str) -> bool:
        return (self.work / f"{model}.model").exists()

    def go_benchmark(self, package: str, name: str, treebanks: Path, times: str) -> str:
        return run("go", "test", "-run=^$", f"-bench={name}", f"-benchtime={times}", package, env={"STEMMA_EWT": str(treebanks / "en_ewt-ud-train.conllu")})


def metric(output: str, benchmark: str, unit: str) -> float:
    found = re.search(rf"{benchmark}\S*\s.*?([\d.]+) {re.escape(unit)}", output)
    return float(found[1]) if found else sys.exit(f"no {unit} for {benchmark} in:\n{output}")


def speed_row(job: str, ours: float, theirs: float) -> None:
    row(job, f"{ours:,.0f} words/s", f"{theirs:,.0f} words/s", f"{ours / theirs:.2f}")


def time_row(job: str, ours: float, theirs: float) -> None:
    row(job, f"{1000 * ours:,.2f} ms", f"{1000 * theirs:,.2f} ms", f"{theirs / ours:.1f}")


def time_raw_text(bench: Bench, name: str, text: Path, rounds: int, wide: bool, others: list[str]) -> float:
    """Time every job once a round and keep each one's best, so that a busy spell does not fall on one job alone."""
    jobs = {"english": Job("english"), "two cores": Job("english", threads=2)} | {model: Job(model) for model in filter(bench.has, ["ewt-fast", *others])}
    if wide:
        jobs["avx2"] = Job("english", kernel="avx2")
    spacy, best, megabytes = 0.0, dict.fromkeys(jobs, 0.0), 0.0
    for _ in range(rounds):
        spacy = max(spacy, bench.spacy(text, "full"))
        for key, job in jobs.items():
            speed, peak = bench.infer(job, text)
            best[key], megabytes = max(best[key], speed), max(megabytes, peak if job.threads == 2 else 0)
    ours = best["english"]
    speed_row(f"Built-in model on {name}, beside spaCy", ours, spacy)
    if wide:
        speed_row("The same with AVX2 alone", best["avx2"], spacy)
    speed_row(f"On two cores (peak {megabytes:.0f} MB), beside one", best["two cores"], ours)
    if "ewt-fast" in best:
        speed_row("`--preset fast`, beside the built-in model", best["ewt-fast"], ours)
    for model in filter(bench.has, others):
        speed_row(f"`{model}` on the same text, beside spaCy", best[model], spacy)
    return ours


def time_given_words(bench: Bench, treebanks: Path) -> None:
    train, text = treebanks / "en_ewt-ud-train.conllu", treebanks / "en_ewt-ud-test.txt"
    full, parser = bench.spacy(text, "full"), bench.spacy(text, "parser")
    for model in filter(bench.has, [*ON_GIVEN_WORDS, "ewt-accurate"]):
        gold = model.endswith("gold")
        speed_row(f"`{model}` on EWT's training file, beside spaCy{' without tags' if gold else ''}", bench.infer(Job(model), train)[0], parser if gold else full)
    output = bench.work / "timed.txt"
    time_row("`eval` on that file, beside `udeval`", measure([bench.stemma, "eval", train, train], output, 3).seconds, measure([bench.peers / "udeval", train, train], output, 1).seconds)


def time_one_sentence(bench: Bench, treebanks: Path) -> None:
    one, many, output = bench.work / "one.txt", bench.work / "many.txt", bench.work / "timed.txt"
    one.write_text(SENTENCE + "\n")
    many.write_text((SENTENCE + "\n") * 300)
    spacy = measure([bench.peers / "python", ROOT / "scripts/time_spacy.py", one, "first"], output, 3)
    time_row("The first sentence, whole process, beside spaCy", measure([bench.stemma, "infer", "--threads", "1", one], output, 10).seconds, spacy.seconds)
    ours = metric(bench.go_benchmark(".", "OneSentence", treebanks, "1s"), "OneSentence", "ns/op") / 1e9
    time_row("One 20-word sentence a library call, beside `nlp(text)`", ours, bench.spacy(many, "call"))


def time_training(bench: Bench, treebanks: Path) -> None:
    output = bench.go_benchmark(".", "TrainEpoch", treebanks, "1x")
    speed_row("Training on two cores, beside one", metric(output, "threads=2", "words/s"), metric(output, "threads=1", "words/s"))
    useful, kernel = metric(output, "threads=1", "GFLOP/s"), metric(output, "threads=1", "kernel-GFLOP/s")
    print(f"\nTraining on one core: {useful:.0f} useful GFLOP/s, {useful / kernel:.0%} of the kernel's {kernel:.0f} between its batches. The kernels at their best:\n")
    print(bench.go_benchmark("./internal/kernel", "^BenchmarkMul(Int8)?$/(avx|neon)/^(500x256x1024|96x256x512)$", treebanks, "100ms"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=absolute, help="a folder with the files of UD English EWT")
    parser.add_argument("text", type=absolute, help="a large file of raw English, perhaps gzipped")
    parser.add_argument("work", type=absolute, help="the work folder of accuracy.py, or a new one")
    parser.add_argument("--peers", type=absolute, help="a conda environment with spaCy and udtools (default: made in the work folder)")
    args = parser.parse_args()
    bench = Bench(build_stemma(args.work), install_peers(args.peers or args.work / "peers"), args.work)
    cpu = Path("/proc/cpuinfo").read_text()
    wide = "avx512_vnni" in cpu
    print(*re.findall(r"(?:model name|cpu family)\s*: (.*)", cpu)[1::-1], sep=", family ", end=f", {os.cpu_count()} cores{', AVX-512 VNNI' if wide else ''}\n\n")

    header("Job, on one core unless it says otherwise", "Stemma", "Beside", "Times as fast")
    joined = args.work / "ewt-dev-and-test.txt"
    joined.write_text("\n".join((args.treebanks / f"en_ewt-ud-{part}.txt").read_text() for part in ("dev", "test")))
    time_raw_text(bench, "EWT's dev and test text", joined, 4, wide, ON_RAW_TEXT)
    one_core = time_raw_text(bench, f"`{args.text.name}`", args.text, 2, wide, [])
    speed_row("Reading and writing alone, beside one core's parsing", metric(bench.go_benchmark(".", "SerialShare", args.treebanks, "1s"), "SerialShare", "words/s"), one_core)
    time_given_words(bench, args.treebanks)
    time_one_sentence(bench, args.treebanks)
    time_training(bench, args.treebanks)


if __name__ == "__main__":
    main()
