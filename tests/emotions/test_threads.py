import pytest

from emotions.threads import with_help


@pytest.mark.parametrize("count", [0, 1, 2, 500])
def test_each_item_is_done_once_and_in_order_whoever_does_it(count):
    done = []
    assert with_help(lambda number: done.append(number) or -number, range(count)) == [-n for n in range(count)]
    assert sorted(done) == list(range(count))


@pytest.mark.parametrize("zero_at", [0, 1, 7])
def test_a_failure_reaches_the_caller(zero_at):
    with pytest.raises(ZeroDivisionError):
        with_help(lambda number: 1 / (number - zero_at), range(8))
