"""Which of a filing's files are asked for."""

from spiders import edgar
from tests.spiders.invented import (
    INSTANCE,
    accession,
    add_filer,
    crawl_sec,
    filed,
    filing_index,
    page,
    report,
    stored,
)


def test_the_instance_is_fetched_for_a_report_that_cannot_be_read_alone(home, web):
    changes = {
        1: (b"<body>", b'<body><script src="/a" defer></script>'),
        2: (b"<body>", b"<body><br>"),
        3: (b'<context id="c"/>', b""),
        4: (b"<body>", b'<body><a href="report_d2.htm">Statements</a>'),
    }
    add_filer(web, 1, *((number, "10-Q") for number in changes))
    for number, change in changes.items():
        web[filed(number)], web[filed(number, "report_htm.xml")] = report().replace(*change), INSTANCE
    assert crawl_sec(home, web, {"acme": [1]})["acme"].state == "ok"
    assert [url for url in web.urls if url.endswith(".xml")] == [
        filed(n, "report_htm.xml") for n in (4, 3, 2)
    ]


def test_a_6_k_is_read_only_if_it_holds_results_and_none_is_asked_for_twice(home, web):
    texts = {
        filed(1): "Acme Corporation Interim Report for Q3 2025. Net sales were EUR 4,833 million.",
        filed(2): "Report of foreign private issuer. See the exhibit.",
        filed(2, "ex.htm"): "Acme announces second quarter 2025 financial results. Revenue: $2.39 billion.",
        filed(3): "Acme repurchased 1,250,000 of its own shares at EUR 4.12.",
        filed(4): "Acme will publish its third quarter report on 23 October 2025.",
    }
    add_filer(web, 1, *((number, "6-K") for number in (1, 2, 3, 4)))
    for number in (1, 2, 3, 4):
        files = {"report.htm": "6-K", "logo.jpg": "GRAPHIC"} | ({"ex.htm": "EX-99.1"} if number == 2 else {})
        web[edgar.filing_index_url(1, accession(number))] = filing_index(**files)
    for url, text in texts.items():
        web[url] = page(f"Invented. {text}")
    assert [crawl_sec(home, web, {"acme": [1]})["acme"].state for _ in range(2)] == ["ok", "ok"]
    assert stored(home, "release") == [filed(2, "ex.htm"), filed(1)]
    assert [web.urls.count(url) for url in texts] == [1] * 5
