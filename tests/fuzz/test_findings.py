"""What the fuzzer found stays fixed, and its targets stay in working order."""

import random
from pathlib import Path

import pytest

from tests.fuzz.mutations import mutated
from tests.fuzz.targets import TARGETS, seeds

FINDINGS = sorted((Path(__file__).parent / "findings").glob("*/*"))


@pytest.mark.parametrize("finding", FINDINGS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_finding(finding):
    TARGETS[finding.parent.name](finding.read_bytes())


@pytest.mark.parametrize("target", TARGETS)
def test_the_seeds_and_some_mutations_of_them(target):
    chance, sound = random.Random(0), list(seeds(target))
    assert sound
    for seed in sound:
        TARGETS[target](seed)
    for seed in chance.choices(sound, k=200):
        TARGETS[target](mutated(seed, chance) or seed)
