"""The view in two or three sentences: the main news, where spend is going, and who is paid whichever wins."""

from pipelines.brief.document import Paragraph, Text, paragraph, phrase, plain, series
from pipelines.brief.provisional import companies, is_material, late_switches, reasons_note, weak_lines
from pipelines.brief.reader import BriefReader
from warehouse.figures.prose import SLIGHT_PCT, change_pct, growth_verb, growth_words, share_words
from warehouse.money.age import out_of_date
from warehouse.money.headline import Answer

_SPEND = """
SELECT figure_id, (
    SELECT list(DISTINCT seller ORDER BY seller) FROM money_map WHERE money_map.quarter = paid.quarter
) AS sellers
FROM paid_quarters AS paid WHERE quarter = ? AND figure_id IS NOT NULL
"""
_LARGEST = """
FROM party_totals WHERE quarter = ? AND role = 'seller'
    AND party IN (SELECT seller FROM money_map WHERE NOT is_pool) ORDER BY mid_usd DESC
"""
_CLEAR_LEAD_PCT = 55


def thesis(reader: BriefReader, answer: Answer | None, news: Text) -> Paragraph | None:
    """The first sentence is in bold: the news if there is any, and otherwise who is winning."""
    sentences = [news, *((_winner(reader, answer), _spend(reader), _age(reader)) if answer else ())]
    if not (sentences := [sentence for sentence in sentences if sentence]):
        return None
    if len(sentences) == 1:
        return paragraph(*sentences)
    first, second, *rest = sentences
    # A lead carries no mark, so the sentence after it takes its notes.
    return paragraph(
        (*second, *(part for part in first if not isinstance(part, str))), *rest, lead=plain(first)
    )


def _age(reader: BriefReader) -> Text:
    return (words,) if (words := out_of_date(reader.rows)) else ()


def _winner(reader: BriefReader, answer: Answer) -> Text:
    fabrics = [row for row in answer.switch_totals if row["fabric"] != "all" and row["mid_usd"]]
    if not fabrics or not (seller := reader.first(_LARGEST, reader.quarter)):
        return ()
    leader = fabrics[0]
    name: Text = (reader.name(seller["party"]),)
    if leader["share_pct"] < _CLEAR_LEAD_PCT:
        race = phrase(
            "{} are close in switches", series([reader.cite(f, reader.name(f["fabric"])) for f in fabrics])
        )
    else:
        share = reader.cite(leader, share_words(leader["share_pct"]))
        race = phrase("{} has {} of switch sales", reader.name(leader["fabric"]), share)
    quarter, reasons = answer.quarter["quarter"], reasons_note(answer.quarter["weak_bases"])
    if is_material(late := late_switches(reader, quarter)):
        sellers = companies(reader, (row["seller"] for row in late), most=3)
        race = phrase("{} (with {} projected)", race, (sellers, reasons))
    if (seller["party"], True) in weak_lines(reader, quarter):
        name = phrase("{} (projected)", (*name, reasons))
    own = {cell["fabric"] for cell in answer.cells if cell["seller"] == seller["party"] and cell["mid_usd"]}
    share = reader.cite(seller, share_words(100 * seller["mid_usd"] / answer.quarter["mid_usd"]))
    if len(fabrics) > 1 and own >= {row["fabric"] for row in fabrics}:
        return phrase("{}, but {} is paid either way, and takes {} of all network spend.", race, name, share)
    return phrase("{}, and {} takes {} of all network spend.", race, name, share)


def _spend(reader: BriefReader) -> Text:
    """A quarter is compared only with one that counts the same sellers."""
    now, *earlier = (reader.first(_SPEND, reader.quarters_back(count)) for count in (0, 1, 4))
    assert now
    figure, moves = reader.figure(now["figure_id"]), []
    for row, since in zip(earlier, ("on the quarter", "on the year"), strict=True):
        before = reader.figure(row["figure_id"]) if row and row["sellers"] == now["sellers"] else None
        if before and (pct := change_pct(before, figure)) is not None:
            moves.append((pct, since, reader.note(before)))
    if not moves:
        return phrase("Buyers spent {} on AI networks in {}.", reader.cite(figure), str(reader.quarter))
    (pct, since, note), *longer = moves
    tail = [
        phrase(
            ", {} {} {}",
            "but is" if min(pct, other) <= -SLIGHT_PCT < SLIGHT_PCT <= max(pct, other) else "and is",
            (growth_words(other), backing),
            words,
        )
        for other, words, backing in longer
    ]
    return phrase(
        "Spend on AI networks {} {} {} {} in {}{}.",
        (growth_verb(pct), note),
        since,
        "at" if abs(pct) < SLIGHT_PCT else "to",
        reader.cite(figure),
        str(reader.quarter),
        tail[0] if tail else "",
    )
