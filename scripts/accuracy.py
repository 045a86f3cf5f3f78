#!/usr/bin/env python3
"""Reproduce the accuracy figures in docs/benchmarks.md.

Trains each named run into the work folder, unless its model is there, and scores
it on the test file with the official scorer: on the given words and from raw text.
A model depends on the number of threads, so each trains on one: run the script twice
with different names to use two cores. It also checks that `stemma eval` agrees with that scorer, and that the output is valid.
"""

import argparse
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from common import absolute, build_stemma, header, install_peers, row, run

SMALL = ["wo_wtb", "tr_imst", "fr_sequoia", "la_perseus", "vi_vtb"]
RAW_METRICS = ["Words", "Sentences", "UPOS", "Lemmas", "LAS"]


@dataclass(frozen=True)
class Run:
    treebank: str
    flags: str = ""
    vectors: bool = False


RUNS = {
    "english": Run("en_ewt"),  # the built-in model
    "ewt": Run("en_ewt"),
    "ewt-vectors": Run("en_ewt", vectors=True),
    "ewt-fast": Run("en_ewt", "--preset fast", vectors=True),
    "ewt-accurate": Run("en_ewt", "--preset accurate", vectors=True),
    **{name[:2]: Run(name) for name in [*SMALL, "zh_gsdsimp"]},
    **{name[:2] + "-accurate": Run(name, "--preset accurate") for name in SMALL},
    "ewt-chenmanning": Run("en_ewt", "--parser chenmanning"),
    "ewt-chenmanning-gold": Run("en_ewt", "--parser chenmanning --gold-tags"),
    "ewt-lstm-transition": Run("en_ewt", "--parser lstm-transition"),
    "la-chenmanning": Run("la_perseus", "--parser chenmanning"),
    "la-lstm-transition": Run("la_perseus", "--parser lstm-transition"),
    "la-swap": Run("la_perseus", "--parser lstm-transition --system swap"),
    "la-pseudo-projective": Run("la_perseus", "--parser lstm-transition --pseudo-projective"),
    "ewt-linear-transition-gold": Run("en_ewt", "--parser linear-transition --gold-tags"),
    "ewt-linear-beam-gold": Run("en_ewt", "--parser linear-transition --gold-tags --beam 8"),
    "ewt-linear-graph-gold": Run("en_ewt", "--parser linear-graph --gold-tags"),
}


@dataclass(frozen=True)
class Bench:
    stemma: Path
    peers: Path
    treebanks: Path
    vectors: Path | None
    work: Path

    def file(self, job: Run, part: str) -> Path:
        return self.treebanks / f"{job.treebank}-ud-{part}"

    def train(self, job: Run, model: Path) -> None:
        train, dev = self.file(job, "train.conllu"), self.file(job, "dev.conllu")
        if job.treebank == "zh_gsdsimp":  # the published figure trains on the dev file alone
            flags = ["--train", dev]
        else:
            flags = ["--train", train, *(["--dev", dev] if dev.exists() else [])]
        if job.vectors:
            flags += ["--vectors", self.vectors or sys.exit(f"{model.stem} needs --vectors")]
        subprocess.run([self.stemma, "train", *flags, *job.flags.split(), "--threads", "1", "--resume", "--out", model], check=True)

    def complaints(self, job: Run, path: Path) -> set[str]:
        """Return the kinds of error that the validator finds."""
        command = [self.peers / "udvalidate", "--lang", job.treebank[:2], "--level", "2", "--max-err", "0", path]
        done = subprocess.run(command, text=True, capture_output=True)
        return set(re.findall(r"\[L\d \w+ ([\w-]+)\]", done.stdout + done.stderr)) if done.returncode else set()

    def score(self, job: Run, model: Path | str, part: str, precision: list[str]) -> dict[str, str]:
        gold, parsed = self.file(job, "test.conllu"), self.work / f"{Path(model).stem}.{part}.conllu"
        run(self.stemma, "infer", "--model", model, *precision, self.file(job, part), "-o", parsed)
        table = run(self.peers / "udeval", "-v", gold, parsed)
        official = {cells[0].strip(): cells[3].strip() for cells in (line.split("|") for line in table.splitlines()[2:])}
        for name, ours in json.loads(run(self.stemma, "eval", "--json", gold, parsed)).items():
            if name in official and f"{ours['f1']:.2f}" != official[name]:
                sys.exit(f"{parsed}: {name} is {ours['f1']:.2f}, and {official[name]} by udeval")
        if not precision and (found := self.complaints(job, parsed)):
            if found := found - (self.complaints(job, gold) if part.endswith("conllu") else set()):
                sys.exit(f"{parsed} is not valid: {', '.join(found)}")
        return official


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=absolute, help="a folder of UD files, such as en_ewt-ud-train.conllu and en_ewt-ud-test.txt")
    parser.add_argument("work", type=absolute, help="a folder for the models and their output")
    parser.add_argument("runs", nargs="*", help=f"any of {', '.join(RUNS)} (default: all)")
    parser.add_argument("--vectors", type=absolute, help="English word vectors")
    parser.add_argument("--peers", type=absolute, help="a conda environment with udtools (default: made in the work folder)")
    parser.add_argument("--float32", action="store_true", help="also score the given words at full precision")
    args = parser.parse_intermixed_args()
    if unknown := set(args.runs) - set(RUNS):
        parser.error(f"unknown runs: {', '.join(unknown)}")
    bench = Bench(build_stemma(args.work), install_peers(args.peers or args.work / "peers"), args.treebanks, args.vectors, args.work)

    header("Run", "UAS", "LAS", *(f"Raw {name}" for name in RAW_METRICS), *(["Float32 LAS"] if args.float32 else []))
    for name in args.runs or RUNS:
        job, model = RUNS[name], args.work / f"{name}.model"
        if name != "english" and not model.exists():
            bench.train(job, model)
        chosen = name if name == "english" else model
        given = bench.score(job, chosen, "test.conllu", [])
        raw = {} if "--gold-tags" in job.flags else bench.score(job, chosen, "test.txt", [])
        cells = [given["UAS"], given["LAS"], *(raw.get(metric, "") for metric in RAW_METRICS)]
        if args.float32:
            cells.append("" if "linear" in name else bench.score(job, chosen, "test.conllu", ["--precision", "float32"])["LAS"])
        row(name, *cells)


if __name__ == "__main__":
    main()
