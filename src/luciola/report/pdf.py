"""Compiles a study's LaTeX."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from luciola._util.output_folder import OutputFolder
from luciola.errors import LuciolaError


def has_pdflatex() -> bool:
    return bool(shutil.which("pdflatex"))


def compile_paper(
    outputs: OutputFolder, name: str = "paper", source: str = "paper.tex", passes: int = 1
) -> bytes:
    """Run pdflatex and return the PDF.

    Parameters
    ----------
    outputs
        The folder to compile in, which gets pdflatex's output as NAME.log.
    name
        The name of pdflatex's job.
    source
        A file in that folder, or LaTeX itself.
    passes
        How often to run it. References to labels take two.
    """
    folder = outputs.folder
    if not has_pdflatex():
        raise LuciolaError(
            "pdflatex is not installed. Install TeX Live (on Debian: texlive-latex-base and "
            f"texlive-latex-recommended), or read {folder / 'report.html'}, which needs no TeX."
        )
    with TemporaryDirectory() as scratch:
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
        for _ in range(passes):
            outcome = subprocess.run(
                [*command, f"-output-directory={scratch}", f"-jobname={name}", source],
                cwd=folder,
                env={"SOURCE_DATE_EPOCH": "0"} | dict(os.environ),
                capture_output=True,
                check=False,
            )
        outputs.write(f"{name}.log", outcome.stdout + outcome.stderr)
        if outcome.returncode:
            raise LuciolaError(f"pdflatex failed; {folder / name}.log says why.")
        return Path(scratch, f"{name}.pdf").read_bytes()
