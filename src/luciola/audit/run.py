"""`luciola audit`: reads a table's claims, gets their sets, judges each, and writes up."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tabulate import tabulate

from luciola._util.output_folder import OutputFolder
from luciola.audit import outputs
from luciola.audit.auditor import audit_claims
from luciola.audit.claimed_sets import load_sets
from luciola.audit.claims import read_claims
from luciola.audit.findings import AuditResult
from luciola.audit.summary import flagged_numbers, tally
from luciola.datasets.options import ReadOptions
from luciola.errors import LuciolaError
from luciola.migration import upgrade_folder
from luciola.origins import Origin, Source, require_no_other_results, take_over


def audit(
    claims_file: ReadOptions,
    claim_defaults: Mapping[str, Any],
    set_overrides: Mapping[str, str],
    read_options: Mapping[str, Any],
    splits: int | None,
    out: Path,
    settings: Mapping[str, Any],
    command: str,
    *,
    replace: bool,
) -> None:
    """Audit a table of claims, print the findings, and write the evidence to a folder.

    Parameters
    ----------
    claims_file
        The table, and how to read it.
    claim_defaults
        Values for what the table does not say, such as `measure` or `runs`.
    set_overrides
        For a name in the table, the set or file that `--set` says it means.
    read_options
        How to read the sets that are the user's files, as `load_sets` takes it.
    splits
        How many of our runs an error rate is set against. None leaves it to the method.
    out
        The folder for `outputs.FILES`. The caller holds its lock.
    settings
        The default configuration, for the studies' seed, splits and budgets.
    command
        The command that repeats this audit, for the letter and the page.
    replace
        Whether the results of another command, or of another table, are deleted and not protected.
    """
    claims, left_out = read_claims(claims_file, claim_defaults)
    if not claims:
        why = "".join(f"; {note}" for note in left_out[-3:])
        raise LuciolaError(
            f"{claims_file.file}: It holds no claims{why}. Put a number or more under its header."
        )
    title = claims_file.path.name
    source = Source.of_file(title, claims_file.path, out, claims_file.sheet)
    origin = Origin("audit", [source], outputs.FILES)
    if not replace:
        require_no_other_results(out, origin)
    upgrade_folder(out)
    folder = OutputFolder(out)
    folder.require_free(outputs.FILES)

    sets = load_sets(claims, set_overrides, claims_file.path.parent, read_options)
    inputs = [claims_file.file, *sets.files]
    _require_inputs_kept(inputs, out)
    if not sets.loaded:
        raise LuciolaError("\n".join(sets.missing.values()))
    results = audit_claims(claims, sets, splits, settings)

    notes = [f"{title}: {note}." for note in left_out]
    files = outputs.files(title, results, notes, command)
    take_over(out, origin, inputs)
    for name, content in files.items():
        folder.write(name, content)
    doubts = dict.fromkeys(doubt for result in results for doubt in result.doubts)
    _print_findings(results, [*notes, *sets.missing.values(), *doubts])
    print(
        f"The evidence: {out / outputs.PAGE} and {out / outputs.CSV}\n"
        f"A draft letter to the authors: {out / outputs.LETTER}",
        file=sys.stderr,
    )


def _require_inputs_kept(inputs: Iterable[str], out: Path) -> None:
    written = {(out / name).resolve() for name in outputs.FILES}
    if any(Path(file).resolve() in written for file in inputs):
        raise LuciolaError(f"This would replace an input in {out}; write to another folder.")


def _print_findings(results: Sequence[AuditResult], warnings: Sequence[str]) -> None:
    rows = [[r.claim.dataset, r.claim.measure, r.label, str(r.finding)] for r in results]
    print(tabulate(rows, ["Set", "Measure", "Claim", "Finding"], disable_numparse=True))
    lines = ["", tally(results), *flagged_numbers(results)]
    lines += [f"Warning: {warning}" for warning in warnings]
    print("\n".join(lines), flush=True)
