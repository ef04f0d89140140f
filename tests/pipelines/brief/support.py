"""Invented news for the brief, as a user would give it."""

import re

HOSTILE = "<script>alert(1)</script> **$x$** [a](javascript:b) ![c](http://d.example/e) `f` | _g_ &amp;\n# h"
RELEASE = """Broadcom Inc. Announces Fourth Quarter Fiscal Year 2026 Financial Results

December 10, 2026. This release is invented. Revenue for the fourth quarter was $36.4 billion.
AI semiconductor revenue for the fourth quarter was $23.2 billion.
"""
CALL = """Broadcom Q4 FY2026 earnings call

December 10, 2026. This call is invented.
We now expect fiscal 2027 AI semiconductor revenue of about $135 billion.
"""


def body_of(markdown):
    """What comes before the notes, without its footnote marks."""
    return re.sub(r"\[\^\d+\]", "", markdown.partition("## Notes")[0])


def ingest(cli, folder, name, content, *options):
    (folder / name).write_text(content)
    result = cli("ingest", folder / name, *options)
    assert result.status == 0, result.err
