import pytest

from warehouse.money.headline import places


@pytest.mark.parametrize(
    ("sizes", "tied", "expected"),
    [
        ([100, 99, 50], "ab", [1, 1, 3]),
        ([100, 50, 49.5], "bc", [1, 2, 2]),
        ([100, 99.9, 99, 50], "abc", [1, 1, 1, 4]),
        ([100, 99, 50, 49.5], "abcd", [1, 1, 3, 3]),
        ([100, 99], "", [1, 2]),
    ],
)
def test_tied_sellers_share_a_place_and_a_pool_has_none(sizes, tied, expected):
    sellers = [
        {"seller": name, "rank": rank, "mid_usd": size, "is_tied": name in tied}
        for rank, (name, size) in enumerate(zip("abcd", sizes, strict=False), start=1)
    ]
    pool = {"seller": "others", "rank": None, "mid_usd": 70, "is_tied": False}
    assert places([pool, *sellers]) == dict(zip("abcd", expected, strict=False))
