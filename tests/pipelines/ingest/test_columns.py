from collections import Counter

from pipelines.ingest.columns import column_guide
from warehouse.database.views import FOLDER
from warehouse.records.entered import Deployment, Price
from warehouse.records.kinds import TABLE_KINDS


def test_a_guide_is_the_views_meaning_and_then_how_to_write_it():
    assert column_guide(Deployment, "status") == "Whether it is live or planned. The default is live."
    assert column_guide(Price, "part_kind") == "What sort of part it is."


def test_every_guide_is_prose_that_fits_excels_prompt():
    for model in TABLE_KINDS.values():
        for field in model.model_fields:
            guide = column_guide(model, field)
            assert guide[0].isupper() and len(guide) <= 255, guide
            assert "null" not in guide.lower() and "`" not in guide, guide


def test_no_two_views_repeat_a_columns_comment():
    lines = [line for path in FOLDER.glob("*.sql") for line in path.read_text("utf-8").splitlines()]
    commented = [
        line.split("  -- ") for line in lines if "  -- " in line and not line.strip().startswith("--")
    ]
    counts = Counter((code.replace(".", " ").split()[-1].strip('",'), comment) for code, comment in commented)
    assert len(counts) > 100
    assert [pair for pair, count in counts.items() if count > 1] == []
