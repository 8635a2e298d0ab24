"""A measure's rows are remembered across products only where the product cannot change them."""

from fractions import Fraction
from itertools import product

from catalog.families import SOLE_FAMILIES, UNLISTED
from index.requirements import _READ_OTHERWISE_ALONE, _asked, _depends_on, _lookups
from units.registry import SPELLINGS
from units.tokens import Measure

FAMILIES = set(SOLE_FAMILIES.values())
MEASURES = [
    Measure(Fraction(value), unit, 0, 0, str(value))
    for unit in (None, *set(SPELLINGS.values()))
    for value in (9, 127)
]


def read(measure, family, is_alone):
    return list(_lookups(_asked(measure, ""), family, is_alone))


def test_a_measure_that_families_share_reads_alike_in_each():
    shared = [pair for pair in product(FAMILIES, MEASURES) if not _depends_on(*pair)]
    assert shared
    for family, measure in shared:
        assert read(measure, family, True) == read(measure, UNLISTED, False), (family.name, measure)


def test_standing_alone_matters_only_to_the_traits_listed():
    others = [family for family in FAMILIES if family.traits.isdisjoint(_READ_OTHERWISE_ALONE)]
    assert others
    for family, measure in product(others, MEASURES):
        assert read(measure, family, True) == read(measure, family, False), (family.name, measure)
