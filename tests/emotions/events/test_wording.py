import json
from pathlib import Path

import pytest

from emotions.events.wording import clock_time

EXAMPLES = Path(__file__).parents[3] / "frontend/src/time/examples.json"


@pytest.mark.parametrize(("seconds", "text"), json.loads(EXAMPLES.read_text()))
def test_a_time_reads_the_same_in_reports_and_messages_as_on_the_pages(seconds, text):
    assert clock_time(seconds) == text
