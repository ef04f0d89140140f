from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal

import orjson
import typer

from pipelines.console import Format, FormatOption, print_rows, printable, say, say_stored
from pipelines.load.rebuild import ensure_warehouse
from warehouse.errors import InputError
from warehouse.home.folder import Home
from warehouse.records.grouping import grouped

if TYPE_CHECKING:
    from pipelines.edits.review import Outcome

app = typer.Typer()
group = typer.Typer(help="Figures and milestones proposed from prose.", no_args_is_help=True)
app.add_typer(group, name="review")

Ids = Annotated[
    list[str], typer.Argument(metavar="ID...", help="A proposal, or a document for all that waits in it.")
]
_COLUMNS = (
    "proposal_id, document_id, kind, state, summary, sentence, effect, effect_detail, is_reopened, "
    "source, source_url, published_on, decided_by, decision_note, reader, caution, only_confirms, "
    "conflicts_with, record"
)
_MOST_CONFIRMATIONS = 20
"""A table with more than these only counts them."""
ProposalState = Literal["waiting", "accepted", "rejected", "all"]


@group.command("list")
def list_proposals(
    state: Annotated[ProposalState, typer.Option(help="Which proposals to list.")] = "waiting",
    document: Annotated[
        str | None, typer.Option(metavar="ID", help="Only this document, with all that confirms.")
    ] = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """List proposals, each with its sentence and what it would replace or contradict."""
    rows = _query(f"SELECT {_COLUMNS} FROM proposals WHERE $1 IN (state, 'all') ORDER BY position", state)
    if document:
        if not _query("FROM proposals WHERE document_id = $1 LIMIT 1", document):
            raise InputError(f"No document with proposals has the ID {document!r}.")
        rows = [row for row in rows if row["document_id"] == document]
    if style is not Format.TABLE:
        flat = [{"id": row["proposal_id"], **orjson.loads(row.pop("record")), **row} for row in rows]
        print_rows(
            [_with_numbers(row) for row in flat], style, None if rows else ["id", *_COLUMNS.split(", ")[:-1]]
        )
        return
    folds = not document and sum(bool(row["only_confirms"]) for row in rows) > _MOST_CONFIRMATIONS
    changes_first = sorted(rows, key=lambda row: bool(row["only_confirms"]))
    for group in grouped(changes_first, lambda row: row["document_id"]).values():
        _print_document(group, folds=folds)
    if not rows:
        say(f"No proposal is {state}." if state != "all" else "There are no proposals.")
    elif state == "waiting":
        say("Decide with `fabricscope review accept ID…` or `reject ID…`. A document's ID means all of it.")


@group.command()
def unread(style: FormatOption = Format.TABLE) -> None:
    """List the sentences that look relevant and hold a number, but could not be read."""
    columns = ["source", "sentence", "reason", "source_url", "sentence_id"]
    order = "ORDER BY published_on DESC, source, sentence"
    rows = _query(f"SELECT {', '.join(columns)} FROM unread_sentences {order}")
    if style is not Format.TABLE:
        print_rows(rows, style, columns)
    elif rows:
        # A long sentence would push the ID off the screen.
        print_rows(rows, style, [columns[-1], *columns[:-1]])
        say("Take one off this list with `fabricscope review dismiss ID…`.")
    else:
        say("No relevant sentence is left unread.")


@group.command()
def dismiss(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="As `review unread` shows it.")],
) -> None:
    """Take sentences that could not be read off that list."""
    from pipelines.edits import review
    from pipelines.readers.tables.findings import counted

    outcome = review.dismiss(Home.open(), [text.strip().lower() for text in ids])
    if not outcome.entry_id:
        say("That was dismissed already.")
        return
    say(f"Dismissed: {counted(len(outcome.decided), 'sentence')}.")
    say_stored(outcome.entry_id)


@group.command()
def accept(
    ids: Ids,
    edits: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="COLUMN=VALUE", help="Correct a column first, such as value=$5.4B."),
    ] = None,
) -> None:
    """Accept proposals into the ledger."""
    from pipelines.edits import review

    pairs = [edit.partition("=") for edit in edits or []]
    if wrong := [name for name, equals, _ in pairs if not equals]:
        raise InputError(f"--set takes COLUMN=VALUE, such as value=14.8, not {wrong[0]!r}.")
    _report(
        review.accept(Home.open(), ids, edits={name.strip(): cell for name, _, cell in pairs}), "accepted"
    )


@group.command()
def reject(ids: Ids, reason: Annotated[str | None, typer.Option(help="Why, for the record.")] = None) -> None:
    """Reject proposals. They stay rejected unless their source changes."""
    from pipelines.edits import review

    _report(review.reject(Home.open(), ids, reason=reason), "rejected")


def _query(sql: str, *parameters: object) -> list[dict[str, Any]]:
    from warehouse.database.query import query

    return query(ensure_warehouse(Home.open()), sql, parameters)


def _with_numbers(row: dict[str, Any]) -> dict[str, Any]:
    return row | {
        name: Decimal(row[name]) for name in ("value", "value_high", "capacity_tbps") if row.get(name)
    }


def _print_document(rows: list[dict[str, Any]], *, folds: bool) -> None:
    first = rows[0]
    lines = [f"{first['document_id']}  {first['source']}", *filter(None, [first["source_url"]])]
    shown = [row for row in rows if not (folds and row["only_confirms"])]
    for sentence, proposals in grouped(shown, lambda row: row["sentence"]).items():
        lines += ["", f"  “{sentence}”"]
        for row in proposals:
            state = "reopened" if row["is_reopened"] else row["state"]
            lines.append(
                f"    {row['proposal_id']}  {row['summary']}" + f"  [{state}]" * (state != "waiting")
            )
            conflict = row["conflicts_with"] and f"Conflicts with {row['conflicts_with']}: accept one at most"
            lines += [f"{'':16}{text}" for text in (row["effect_detail"], row["caution"], conflict) if text]
    if folded := len(rows) - len(shown):
        lines.append(f"  Only confirming what is held: {folded} (--document {first['document_id']})")
    print(printable("\n".join(lines)), end="\n\n")


def _report(outcome: "Outcome", verdict: str) -> None:
    for words in outcome.decided:
        say(f"{verdict.capitalize()}: {words}")
    for proposal_id in outcome.already:
        say(f"{proposal_id} was {verdict} already.")
    for warning in outcome.warnings:
        say(f"Warning: {warning}")
    if outcome.entry_id:
        say_stored(outcome.entry_id)
