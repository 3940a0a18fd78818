from hypothesis import given
from hypothesis import strategies as st

from emotions.events.flags import Flag
from emotions.events.repeats import pair_up


@given(st.sets(st.tuples(st.integers(0, 30), st.integers(0, 3)), max_size=12), st.integers(0, 10))
def test_flags_that_are_raised_again_unchanged_find_their_own(places, length):
    flags = [
        Flag(number, "group_shift", start, start + length, 0, "fear", (100 * x, 0, 90, 90), 1, "", None, tracks=[1, 2])
        for number, (start, x) in enumerate(places)
    ]
    assert pair_up(flags, flags[::-1]) == dict(enumerate(reversed(range(len(flags)))))
