"""Compiles a study's paper.tex."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from luciola.errors import LuciolaError
from luciola.ledger import Ledger


def compile_paper(ledger: Ledger) -> bytes:
    """Return the PDF, and leave pdflatex's output in paper.log."""
    folder = ledger.folder
    if not shutil.which("pdflatex"):
        raise LuciolaError(
            "pdflatex is not installed. Install TeX Live (on Debian: texlive-latex-base and "
            f"texlive-latex-recommended), or read {folder / 'report.html'}, which needs no TeX."
        )
    with TemporaryDirectory() as scratch:
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
        outcome = subprocess.run(
            [*command, f"-output-directory={scratch}", "paper.tex"],
            cwd=folder,
            env={"SOURCE_DATE_EPOCH": "0"} | dict(os.environ),
            capture_output=True,
            check=False,
        )
        ledger.write("paper.log", outcome.stdout + outcome.stderr)
        if outcome.returncode:
            raise LuciolaError(f"pdflatex failed; {folder / 'paper.log'} says why.")
        return Path(scratch, "paper.pdf").read_bytes()
