from itertools import pairwise
from math import ceil

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from warehouse.cluster.topology import PLANES, TooLargeError, fat_tree
from warehouse.errors import InputError


@pytest.mark.parametrize(
    ("gpus", "planes", "tiers", "max_gpus", "switches"),
    [
        (1, 1, 1, 64, (1, 0, 0)),
        (64, 1, 1, 64, (1, 0, 0)),
        (65, 1, 2, 2048, (3, 2, 0)),
        (512, 1, 2, 2048, (16, 8, 0)),
        (2048, 1, 2, 2048, (64, 32, 0)),
        (2049, 1, 3, 65_536, (65, 65, 33)),
        (65_536, 1, 3, 65_536, (2048, 2048, 1024)),
        (512, 8, 1, 512, (8, 0, 0)),
        (131_072, 8, 2, 131_072, (4096, 2048, 0)),
    ],
)
def test_radix_64(gpus, planes, tiers, max_gpus, switches):
    tree = fat_tree(gpus, 64, planes)
    assert (len(tree.tiers), tree.max_gpus, tree.switches_by_tier) == (tiers, max_gpus, switches)


def test_three_to_one_puts_48_gpus_on_a_leaf():
    tree = fat_tree(3072, 64, oversubscription=3)
    assert (tree.max_gpus, tree.switches_by_tier, tree.links) == (3072, (64, 16, 0), 3072 + 1024)


def test_planes_multiply_links_but_not_optics_or_fibre():
    whole, split = fat_tree(2048, 64), fat_tree(2048, 64, planes=4)
    assert split.links == 4 * whole.links
    assert (split.trunks, split.switch_modules(1)) == (whole.trunks, whole.switch_modules(1))


def test_a_twin_port_module_carries_two_links_and_is_bought_whole():
    assert fat_tree(512, 64).switch_modules(2) == 24 * 32
    assert fat_tree(7, 64).switch_modules(2) == 4


def test_uneven_uplinks_name_the_even_design():
    tree = fat_tree(600, 64)
    assert (tree.switches_by_tier[1], tree.even_spines) == (10, 16)


def test_what_three_tiers_cannot_hold_is_refused():
    with pytest.raises(TooLargeError, match="at most 65,536 GPUs, not 65,537"):
        fat_tree(65_537, 64)


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ((0, 64), "GPUs"),
        ((-8, 64), "GPUs"),
        ((10**400, 64), "GPUs"),
        ((8, 0), "radix"),
        ((8, 10**6), "radix"),
        ((8, 64, 0), "planes"),
        ((8, 64, 3), "planes"),
        ((8, 64, 1, 0.5), "Oversubscription"),
        ((8, 64, 1, float("nan")), "Oversubscription"),
    ],
)
def test_absurd_shapes_name_the_cause(shape, cause):
    with pytest.raises(InputError, match=cause):
        fat_tree(*shape)


@st.composite
def trees(draw):
    radix, planes = draw(st.integers(2, 160)), draw(st.sampled_from(PLANES))
    ratio = draw(st.sampled_from([1, 1, 1.5, 2, 3, 7]))
    links = radix * planes
    gpus = draw(st.integers(1, min(10**8, links ** draw(st.integers(1, 3)))))
    try:
        return fat_tree(gpus, radix, planes, ratio), ratio
    except TooLargeError:
        assume(False)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(trees())
def test_ports_balance_at_every_tier(case):
    tree, ratio = case
    assert tree.tiers[0].down == tree.gpus <= tree.max_gpus
    assert all(lower.up == upper.down for lower, upper in pairwise(tree.tiers))
    assert tree.tiers[-1].up == 0
    for position, tier in enumerate(tree.tiers):
        for group in tier.groups:
            assert 0 < group.down + group.up <= tree.radix * tree.planes
            if tier is not tree.tiers[-1]:
                assert group.down <= group.up * (1 if position else ratio)
    link_ends = tree.planes * sum(tier.down + tier.up for tier in tree.tiers) + tree.gpus * tree.planes
    assert link_ends == 2 * tree.links


@settings(derandomize=True, deadline=None, max_examples=300)
@given(trees())
def test_the_fewest_tiers_are_used_and_the_top_reaches_everything(case):
    tree, ratio = case
    tiers, links = len(tree.tiers), tree.radix * tree.planes
    leaves = tree.tiers[0].switches
    if tiers == 2:
        assert tree.gpus > links >= leaves
    if tiers == 3:
        assert leaves > links >= ceil(leaves / (links // 2))
    if tiers < 3:
        assert len(fat_tree(tree.max_gpus, tree.radix, tree.planes, ratio).tiers) == tiers
