"""The `eval` command, and an evaluation as text."""

import logging
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from pincite.api import Store
from pincite.apps.cli import options as shared
from pincite.apps.cli.groups import RANKING, Given, takes
from pincite.apps.cli.output import MOST_ROWS, counted, print_json, print_table, progress_bars, say, shortened
from pincite.errors import UsageError

if TYPE_CHECKING:
    from pincite.evaluate.results import Estimate, Evaluation, Measure, Trial

log = logging.getLogger("pincite")


Minimum = Annotated[float | None, Option(min=0, max=1, help="Exit with 1 under this share.", rich_help_panel="Gates")]


@takes(options=RANKING)
def evaluate(
    questions: Annotated[Path, Argument(help="JSON Lines of {question, document?, pages?, quote?, cell?}.")],
    manifests: Annotated[list[str] | None, Argument(metavar="[--compare MANIFEST…]", show_default=False)] = None,
    compare: Annotated[bool, Option("--compare", help="Also try the manifests that follow, on copies.")] = False,
    store: shared.StorePath = None,
    k: Annotated[int, Option("-k", help="How many hits count as retrieved.")] = 5,
    within_document: Annotated[bool, Option("--within-document", help="Search each question's document only.")] = False,
    min_evidence: Minimum = None,
    min_recall: Minimum = None,
    min_citation: Minimum = None,
    password: shared.Password = None,
    as_json: shared.AsJson = False,
    *,
    options: Given,
) -> None:
    """Measure whether known evidence is in a chunk, is retrieved, and is cited right."""
    if compare != bool(manifests):
        raise UsageError("give one file of questions, and any manifests after --compare")
    # A cancelled job must still remove its copies of the store.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with Store(store) as opened, progress_bars() as on_progress:
        evaluation = opened.evaluate(
            questions,
            k,
            compare=manifests or (),
            within_document=within_document,
            password=password,
            on_progress=on_progress,
            **options,
        )
    (print_json if as_json else _show)(evaluation)
    for reason in dict.fromkeys(filter(None, (each.failures.get("document") for each in evaluation.live.outcomes))):
        log.warning("%s; its questions count as failed", reason)
    shortfalls = evaluation.shortfalls(evidence=min_evidence, recall=min_recall, citation=min_citation)
    for line in shortfalls:
        log.error("%s", line)
    if shortfalls or any(trial.unbuilt for trial in evaluation.compared):
        raise Exit(1)


def _show(evaluation: "Evaluation") -> None:
    live, k = evaluation.live, evaluation.k
    trials = [live, *evaluation.compared]
    at_k = {"recall": f"recall@{k}", "mrr": f"MRR@{k}", "page_recall": f"page recall@{k}"}
    rows = [
        [at_k.get(measure, measure), estimate.n, *(_figure(trial, measure) for trial in trials)]
        for measure, estimate in live.measures.items()
    ]
    for size in ("chunks", "tokens", "table_tokens"):
        rows.append([size.replace("_", " "), "", *(f"{getattr(trial, size):,}" for trial in trials)])
    print_table(["", "questions", *(trial.name for trial in trials)], rows)
    say("Brackets hold 95% intervals." + " Signed figures are paired differences from live." * (len(trials) > 1))
    _show_failures(f"{counted(len(live.failed), 'question')} failed in the live store", live, None)
    for trial in evaluation.compared:
        _show_failures(f"Further failures with {trial.name}", trial, live)


def _figure(trial: "Trial", measure: "Measure") -> str:
    difference = trial.differences.get(measure)
    return _interval(trial.measures[measure], "") + (f"\n{_interval(difference, '+')}" if difference else "")


def _interval(estimate: "Estimate", sign: str) -> str:
    return f"{estimate.value:{sign}.3f} [{estimate.low:{sign}.3f}, {estimate.high:{sign}.3f}]"


def _show_failures(title: str, trial: "Trial", besides: "Trial | None") -> None:
    rows = [
        [outcome.number, shortened(outcome.question), stage, reason]
        for outcome in trial.failed
        for stage, reason in outcome.failures.items()
        if not (besides and stage in besides.outcomes[outcome.number - 1].failures)
    ]
    if rows:
        say(f"\n{title}:")
        print_table(["no.", "question", "stage", "why"], rows, MOST_ROWS)
