"""What the accuracy and speed scripts share: building Stemma, installing its peers, and running programs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(*command: str | Path, env: dict[str, str] | None = None) -> str:
    """Return a program's output. If it fails, end with what it said."""
    done = subprocess.run(command, cwd=ROOT, env=os.environ | (env or {}), text=True, capture_output=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def build_stemma(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    run("go", "build", "-o", folder / "stemma", "./cmd/stemma", env={"CGO_ENABLED": "0"})
    return folder / "stemma"


def install_peers(folder: Path) -> Path:
    """Return the bin folder of an environment with spaCy and the official UD tools, making it if it is not there."""
    if not (folder / "bin" / "udeval").exists():
        if not shutil.which("micromamba"):
            sys.exit("installing the peers needs micromamba: https://mamba.readthedocs.io")
        run("micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", "udtools", "spacy", "spacy-model-en_core_web_sm")
    return folder / "bin"


def absolute(path: str) -> Path:
    return Path(path).resolve()


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*cells: str) -> None:
    row(*cells)
    print("|" + "---|" * len(cells))
