import pytest

from benchmarks.accuracy import SETS, score


@pytest.mark.parametrize("folder", ["given", "fresh"])
def test_the_labelled_cases_are_read_precisely_and_mostly_whole(folder):
    scores = {name: (result.precision, result.recall) for name, result in score(SETS / folder).items()}
    assert set(scores) == {"releases", "remarks", "headlines"}
    assert all(precision >= 95 and recall >= 85 for precision, recall in scores.values()), scores
