import pytest

from tests.support import inputs_of
from warehouse.catalog import load_catalog
from warehouse.cluster.fit import FitRules, fit
from warehouse.errors import InputError
from warehouse.records.entered import Deployment

RULES = FitRules.of(load_catalog())


@pytest.mark.parametrize(
    ("workload", "gpus", "team", "choice"),
    [
        ("frontier pre-training", 256, None, "Ethernet"),
        ("inference", 50_000, None, "Ethernet"),
        ("multi-tenant cloud", 8192, None, "Ethernet"),
        ("fine-tuning", 2048, None, "Usually Ethernet"),
        ("mixed", 511, None, "Usually Ethernet"),
        ("mixed", 512, None, "Benchmark your own job"),
        ("mixed", 4096, "infiniband", "Benchmark your own job, starting from InfiniBand"),
        ("mixed", 4097, None, "No usual choice: benchmark your own job"),
        ("frontier", 2048, None, "Benchmark your own job"),
        ("frontier", 2049, "ethernet", "InfiniBand"),
        ("HPC", 64, None, "InfiniBand"),
    ],
)
def test_the_usual_choice(workload, gpus, team, choice):
    assert fit(RULES, gpus, workload, team, []).choice == choice


def test_advice_that_disagrees_is_kept_beside_the_answer():
    rules = fit(RULES, 3000, "frontier", None, []).rules
    assert [rule.choice for rule in rules] == ["InfiniBand", "Benchmark your own job"]


def test_deployments_come_nearest_first_and_far_ones_are_not_called_similar():
    deployments = [row.record for row in inputs_of(starter=True).of(Deployment)]
    large = fit(RULES, 100_000, None, None, deployments)
    assert [row.cluster for row in large.deployments[: large.similar]] == ["Colossus", "El Capitan"]
    small = fit(RULES, 8, None, None, deployments)
    assert (small.similar, small.deployments[0].cluster) == (0, "SAKURAONE")


def test_an_unknown_workload_lists_the_known():
    with pytest.raises(InputError, match="Choose inference, fine_tuning"):
        fit(RULES, 8, "mining", None, [])


def test_a_user_can_change_a_rule(home):
    home.catalog.mkdir()
    (home.catalog / "mine.toml").write_text("[cluster_fit.rules.small]\nto_gpus = 1024\n")
    assert fit(FitRules.of(load_catalog(home)), 1024, "mixed", None, []).choice == "Ethernet"
