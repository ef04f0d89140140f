"""Whatever is done to a document, reading it gives a result or a clear error."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.invented_prose import SETS
from tests.pipelines.readers.prose.support import feed, market_release, read
from tests.pipelines.readers.prose.test_documents import RELEASE
from warehouse.errors import InputError

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=80)
DOCUMENTS = [
    RELEASE.format(scale="millions").encode(),
    feed(("Broadcom to Ship Tomahawk 7 in 2H 2027", "A 204.8 Tbps chip.", "https://example.com/a")).encode(),
    (SETS / "given/releases/07-idc-tracker-2q28.html").read_bytes(),
    b"Invented Call\n\n(In millions)  Q3 FY27  Q2 FY27\nRevenue  9,000  8,000\n\nCFO: Revenue rose 5%.",
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\n"
    b"trailer<</Root 1 0 R>>",
]
WORDS = """networking revenue Ethernet InfiniBand Arista Cisco share market up down from to of and , , (
) : - 0% 5% 250% $0 $1.5 billion $999,999,999,999 trillion 0x 2x doubled half two-thirds most first No.9
Q4 FY27 2026 1999 2099 H1 sequentially year-over-year annualized respectively between expect was led
followed by 800G 99999T ports more than nearly last quarter next year February 30 gross margin inventory
plus or minus including which it they ."""
SENTENCES = st.lists(st.sampled_from(WORDS.split()), max_size=25).map(" ".join)


@st.composite
def mangled(draw):
    content = draw(st.sampled_from(DOCUMENTS))
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(content)))
        filling = draw(st.one_of(st.binary(max_size=6), SENTENCES.map(str.encode)))
        content = content[:start] + filling + content[start + draw(st.integers(0, 40)) :]
    return content


def assert_sound(reading):
    for proposal in reading.proposals:
        assert proposal.sentence and proposal.record.source
    for unread in reading.unread:
        assert unread.sentence and unread.reason


@SEEDED
@given(mangled(), st.sampled_from([{}, {"vendor": "nvidia", "period": "FY2027Q3"}, {"publisher": "idc"}]))
def test_a_mangled_document(content, origin):
    with suppress(InputError):
        assert_sound(read(content, **origin))


@SEEDED
@given(SENTENCES)
def test_the_grammars_own_words_in_any_order(sentence):
    assert_sound(read(sentence, vendor="nvidia", period="FY2027Q3"))
    assert_sound(read(sentence, vendor="accton"))
    assert_sound(read(market_release(sentence)))
    assert_sound(read(feed((f"Broadcom to Ship Tomahawk {sentence}", sentence)), is_feed=True))
