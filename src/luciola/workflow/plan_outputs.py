"""Makes sure that a plan's outputs displace no file of the user's, and no other results."""

from pathlib import Path

from luciola._util.files import checksum
from luciola._util.output_folder import OutputFolder
from luciola.datasets.options import ReadOptions, simplify
from luciola.errors import LuciolaError
from luciola.migration import upgrade_folder
from luciola.origins import USUAL_CURE, WORKFLOW, Origin, Source, require_no_other_results
from luciola.workflow import clusters_file, stages
from luciola.workflow.plan import Plan
from luciola.workflow.publish import is_checkout


def source_of(name: str, options: ReadOptions | None, folder: Path) -> Source:
    """Describe a data set for the record in `folder`. A user's set has `options`."""
    if options is None:
        return Source(name, [checksum(name)])
    if options.is_address or not options.path.is_file():
        return Source(name, [checksum(options.file), *filter(None, [options.sha256])])
    target = simplify(options.target) if options.target and options.needs_target else None
    return Source.of_file(name, options.path, folder, options.sheet, target)


def input_files(plan: Plan) -> list[str]:
    return [options.file for _, options in plan.sets.values() if options]


def origins_of(plan: Plan, command: str) -> dict[Path, Origin]:
    """Return what the plan writes, in its own folder and in any that gets the main job's copies."""
    planned = [plan.sets[name] for name in plan.main_sets]
    sources = [source_of(dataset.name, options, plan.folder) for dataset, options in planned]
    # plan.json is no result: a run that was stopped before its report leaves nothing to protect.
    results = {*stages.output_names(plan), *stages.PAPER_FILES} - {stages.plan_json(plan)}
    results.update(clusters_file.written_files(plan))  # it removes those that it no longer makes
    origins = {plan.folder: Origin(command, sources, sorted(results))}
    top = plan.results.parent
    if command == WORKFLOW and plan.is_main_job and not is_checkout(top):
        origins[top] = Origin(command, sources, list(stages.exhibit_files(plan)))
    return origins


def claim_outputs(
    plan: Plan, origins: dict[Path, Origin], *, replace: bool = False, cure: str = USUAL_CURE
) -> None:
    """Refuse, before any work, if an output would displace something that must be kept.

    That is an input, a file of the user's, or without `replace` the results of another origin.
    """
    names = stages.output_names(plan)
    if not replace:
        for folder, origin in origins.items():
            require_no_other_results(folder, origin, cure)
    upgrade_folder(plan.folder)
    for folder, origin in origins.items():
        OutputFolder(folder).require_free(names if folder == plan.folder else origin.outputs)
    removed = clusters_file.written_files(plan)
    paths = {(plan.folder / name).resolve() for name in [*names, *removed]}
    for file in input_files(plan):
        if Path(file).resolve() in paths:
            raise LuciolaError(f"This would replace {file}; write to another folder.")
