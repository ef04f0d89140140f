import pytest

from benchmarks import accuracy
from benchmarks.invented_prose import SETS, score


@pytest.mark.parametrize("folder", ["given", "fresh"])
def test_the_labelled_cases_are_read_precisely_and_mostly_whole(folder):
    scores = {name: (result.precision, result.recall) for name, result in score(SETS / folder).items()}
    assert set(scores) == {"releases", "remarks", "headlines"}
    assert all(precision >= 95 and recall >= 85 for precision, recall in scores.values()), scores


def test_real_calls_are_read_precisely_and_no_key_figure_is_lost(corpus):
    calls = accuracy.score(corpus / "prose")["call"]
    assert calls["right"] >= 0.97 * calls["proposed"]
    assert calls["key found"] >= 0.85 * calls["key"]
    assert calls["key shown"] == calls["key"] > 0
    assert calls["listed"] <= 25 * calls["documents"]
