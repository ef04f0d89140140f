"""A fat tree of up to three tiers, built once for each plane.

A *port* runs at the card's speed. With P planes every port is split into P *links*, so a switch of radix K
has K × P links, and each GPU has one link into each plane.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from warehouse.cluster.ranges import require_within
from warehouse.errors import InputError
from warehouse.figures.wording import listed

MOST_TIERS = 3
MOST_GPUS = 100_000_000
RADIX_LIMITS = (2, 4096)
MOST_OVERSUBSCRIPTION = 32
PLANES = (1, 2, 4, 8)
"""A port has at most eight lanes, and splits only by halves."""


class TooLargeError(InputError):
    """Three tiers of this switch cannot hold the cluster."""


class SwitchGroup(NamedTuple):
    """Switches of one tier that are wired alike."""

    switches: int
    down: int
    up: int


@dataclass(frozen=True)
class Tier:
    """One tier of one plane."""

    groups: tuple[SwitchGroup, ...]

    @property
    def switches(self) -> int:
        return sum(group.switches for group in self.groups)

    @property
    def down(self) -> int:
        return sum(group.switches * group.down for group in self.groups)

    @property
    def up(self) -> int:
        return sum(group.switches * group.up for group in self.groups)


@dataclass(frozen=True)
class FatTree:
    """Its counts are for all planes together."""

    gpus: int
    radix: int
    planes: int
    tiers: tuple[Tier, ...]
    """Leaves first."""
    max_gpus: int
    """What this many tiers can hold."""

    @property
    def switches_by_tier(self) -> tuple[int, ...]:
        """Leaves, spines and cores."""
        counts = [tier.switches * self.planes for tier in self.tiers]
        return (*counts, *[0] * (MOST_TIERS - len(counts)))

    @property
    def switches(self) -> int:
        return sum(self.switches_by_tier)

    @property
    def links(self) -> int:
        return self.trunks * self.planes

    @property
    def trunks(self) -> int:
        """A port's split links share one fibre trunk, so planes add none."""
        return sum(tier.down for tier in self.tiers)

    def switch_modules(self, ports_per_module: int) -> int:
        """Transceivers in the switches. One that is partly used is still bought whole."""
        links_per_module = ports_per_module * self.planes
        return self.planes * sum(
            group.switches * ceil((group.down + group.up) / links_per_module)
            for tier in self.tiers
            for group in tier.groups
        )

    @property
    def even_spines(self) -> int | None:
        """In two tiers, the fewest spines to which a full leaf can run the same number of links each."""
        if len(self.tiers) != 2:
            return None
        needed, uplinks = self.tiers[1].switches, self.tiers[0].groups[0].up
        return self.planes * next(count for count in range(needed, uplinks + 1) if uplinks % count == 0)


def check_shape(gpus: int, radix: int | None, planes: int, oversubscription: float) -> None:
    require_within("The number of GPUs", gpus, 1, MOST_GPUS)
    require_within("The radix (ports on a switch)", radix, *RADIX_LIMITS)
    require_within("Oversubscription (1 is non-blocking)", oversubscription, 1, MOST_OVERSUBSCRIPTION)
    if planes not in PLANES:
        raise InputError(
            f"The number of planes must be {listed([str(count) for count in PLANES], 'or')}, not {planes:,}: "
            "a port has at most eight lanes, and splits by halves."
        )


def fat_tree(gpus: int, radix: int, planes: int = 1, oversubscription: float = 1) -> FatTree:
    """The tree with the fewest tiers. Only the leaves are oversubscribed."""
    check_shape(gpus, radix, planes, oversubscription)
    links, ratio = radix * planes, Fraction(str(oversubscription))
    per_leaf, half = floor(links * ratio / (ratio + 1)), links // 2
    one_tier, two_tiers, three_tiers = links, per_leaf * links, per_leaf * half * links
    if gpus <= one_tier:
        return FatTree(gpus, radix, planes, (_top(gpus, links),), one_tier)
    leaves = _filled(gpus, per_leaf, ratio)
    if gpus <= two_tiers:
        return FatTree(gpus, radix, planes, (leaves, _top(leaves.up, links)), two_tiers)
    if gpus <= three_tiers:
        spines = _filled(leaves.up, half, Fraction(1))
        return FatTree(gpus, radix, planes, (leaves, spines, _top(spines.up, links)), three_tiers)
    split = f" in {planes} planes" if planes > 1 else ""
    remedy = "a larger radix, more planes" if planes < PLANES[-1] else "a larger radix"
    raise TooLargeError(
        f"Three tiers of radix {radix}{split} hold at most {three_tiers:,} GPUs, not {gpus:,}. "
        f"Try {remedy} or oversubscription."
    )


def _filled(links_below: int, per_switch: int, ratio: Fraction) -> Tier:
    """Switches filled in turn, each with the uplinks that its own load needs."""
    full, rest = divmod(links_below, per_switch)
    loads = [(full, per_switch), (1, rest)]
    return Tier(
        tuple(SwitchGroup(count, down, ceil(down / ratio)) for count, down in loads if count and down)
    )


def _top(links_below: int, per_switch: int) -> Tier:
    """The fewest switches, sharing the load evenly."""
    switches = ceil(links_below / per_switch)
    each, busier = divmod(links_below, switches)
    loads = [(busier, each + 1), (switches - busier, each)]
    return Tier(tuple(SwitchGroup(count, down, 0) for count, down in loads if count))
