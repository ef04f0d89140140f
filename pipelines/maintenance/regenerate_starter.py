"""For maintainers: rewrite the starter data's filed figures from the archive in `FABRICSCOPE_HOME`.

python -m pipelines.maintenance.regenerate_starter [OUTPUT]
"""

import csv
import io
import sys
from pathlib import Path

from pipelines.load.filings import read_filings
from warehouse.catalog import load_catalog
from warehouse.errors import InputError
from warehouse.home.cache import Cache
from warehouse.home.files import write_atomically
from warehouse.home.folder import Home
from warehouse.records.extracted import FiledFact
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.filed_copies import without_repeats
from warehouse.starter import starter_path
from warehouse.stores.archive import Archive


def regenerate(home: Home, output: Path) -> int:
    """Every filing's copy of a figure is kept: restatements and `--as-of` depend on them all."""
    rows, notices = read_filings(home, load_catalog(), Archive(home).documents(), (), Cache())
    if faults := [notice.detail for notice in notices if notice.is_fault]:
        raise InputError(f"The archive has {len(faults)} unreadable parts, the first: {faults[0]}")
    filed = [
        Sourced(row.record, row.origin, row.recorded_at) for row in rows if isinstance(row.record, FiledFact)
    ]
    facts = [sourced.record for sourced in without_repeats(filed)]
    if not facts:
        raise InputError(
            f"{home.archive} holds no filed figures. Run `fabricscope refresh --source sec` first."
        )
    if unplaced := sorted({fact.accession for fact in facts if not fact.source_url}):
        raise InputError(f"These filings have no known accession or link: {', '.join(unplaced)}")
    lines = sorted(
        ["" if cell is None else str(cell) for cell in fact.model_dump(mode="json").values()]
        for fact in facts
    )
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([list(FiledFact.model_fields), *lines])
    write_atomically(output, text.getvalue().encode())
    return len(lines)


if __name__ == "__main__":
    target = Path(sys.argv[1]) if len(sys.argv) > 1 else starter_path(FiledFact)
    try:
        print(f"Wrote {regenerate(Home.open(), target)} figures to {target}")
    except InputError as error:
        sys.exit(str(error))
