import pytest

from kontext_agent.repeated_ids import are_distinct
from tests.support.requests import NOON, request


@pytest.mark.parametrize(
    ("tokens", "distinct"),
    [((10, 1000), False), ((10, 900), True), ((10, 1000, 100), True)],
)
def test_a_cache_write_that_one_lacks_makes_no_other_response(tokens, distinct):
    merged = request(tokens=(10, 1000, 200), timestamp=NOON - 5, calls=())
    assert are_distinct(merged, request(tokens=tokens, calls=())) == distinct
