#!/usr/bin/env python3
"""Time spaCy's en_core_web_sm on one core. Run it with a Python that has both.

usage: time_spacy.py TEXT[.gz] MODE

  full    words a second from raw text to tagged, lemmatized trees
  parser  the same without tags and lemmas
  call    median seconds that nlp(text) takes on one line of TEXT
  first   load the model and parse the first line; time the process from outside

Entity recognition is off, loading is not timed, and the best of three batch
sizes counts, so the figures favour spaCy. A long text is sampled evenly.
"""

import gzip
import os
import statistics
import sys
import time
from pathlib import Path

os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"))

import spacy  # noqa: E402  (it reads the thread limits as it loads)

SAMPLE_WORDS = 100_000
MAX_CALLS = 500


def read(path: Path) -> str:
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).decode()


def words_per_second(nlp: spacy.Language, text: str) -> float:
    paragraphs = [" ".join(words) for words in map(str.split, text.split("\n\n")) if words]
    sample = paragraphs[:: max(1, len(text.split()) // SAMPLE_WORDS)]

    def timed(batch_size: int) -> float:
        began = time.perf_counter()
        return sum(map(len, nlp.pipe(sample, batch_size=batch_size))) / (time.perf_counter() - began)

    return max(map(timed, [16, 64, 256]))


def seconds_per_call(nlp: spacy.Language, text: str) -> float:
    seconds = []
    for line in list(filter(str.strip, text.splitlines()))[:MAX_CALLS]:
        began = time.perf_counter()
        nlp(line)
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[2] not in ("full", "parser", "call", "first"):
        sys.exit(__doc__)
    text, mode = read(Path(sys.argv[1])), sys.argv[2]
    tagging = ["tagger", "attribute_ruler", "lemmatizer"]
    nlp = spacy.load("en_core_web_sm", exclude=["ner", *(tagging if mode == "parser" else [])])
    if mode == "first":
        print(len(nlp(text.splitlines()[0])))
    elif mode == "call":
        print(seconds_per_call(nlp, text))
    else:
        print(round(words_per_second(nlp, text)))


if __name__ == "__main__":
    main()
