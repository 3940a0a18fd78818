"""The dates and times that recorders write into names."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Literal

DateOrder = Literal["dmy", "mdy", "ymd"]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})(?:[uraceitob][a-z]{{0,5}}|y)?"
_YEAR = r"(?P<y>20(?!00)\d\d)"  # a clock that was never set says 2000 or 1970
# With `a` and `b`, and perhaps `c`, a date does not say which number is which.
_DATES = (
    rf"{_YEAR}[-_./ 年](?P<m>\d\d?)[-_./ 月](?P<d>\d\d?)日?",
    rf"{_YEAR}[-_./]?(?P<m>\d\d)[-_./]?(?P<d>\d\d)",
    rf"{_YEAR}[-_. ]?{_MONTH}[-_. ]?(?P<d>\d\d?)",
    rf"(?P<d>\d\d?)[-_. ]?{_MONTH}[-_. ,]*{_YEAR}",
    rf"(?<![a-z]){_MONTH}[-_. ]?(?P<d>\d\d?)[-_. ,]+{_YEAR}",
    rf"(?P<a>\d\d?)(?P<gap>[-_. ])(?P<b>\d\d?)(?P=gap){_YEAR}",
    rf"(?P<a>\d\d)(?P<b>\d\d){_YEAR}",
    r"(?P<c>\d\d)(?P<gap>[-.])(?P<b>\d\d)(?P=gap)(?P<a>\d\d)(?=[ _,t])",
    r"(?P<y>1[5-9]|[23]\d)(?P<m>\d\d)(?P<d>\d\d)(?=[-_t]\d{6}(?!\d))",
)
_TIME = (
    r"(?P<H>\d\d?(?=[-_.:h时時])|\d\d)(?P<mark>[-_.:h时時]|\ (?=\d\d\ \d\d)|)(?P<M>\d\d)"
    r"(?:(?:(?P=mark)|[m分/])(?P<S>\d\d)(?:[s秒](?![a-z]))?(?:(?:\.|(?=\d{3}(?!\d)))(?P<f>\d{1,3})(?!\d))?)?(?!\d)"
    r"(?:[\s_]?(?P<half>[ap])m(?![a-z]))?"
)
_OFFSET = r"(?P<sign>[-+])(?P<hours>1[0-4]|0?\d)(?:[-_:.]?(?P<minutes>00|30|45))?(?![-_:.]?\d\d(?!\d{6})|\d)"
_ZONE = rf"(?:[ _]?(?P<utc>z|utc|gmt)(?![a-z]))?(?:{_OFFSET})?"
_JOINED = r"(?P<joint>[-_. ,/]{0,3}(?:t|at |um )?)"
_UNTIL = r"[-_~ ]{1,3}(?:to[-_ ])?"
_UNIX = r"(?<![a-z0-9])(\d{10})(?:(\d{3})|\.(\d{1,6}))?(?![a-z0-9])"
_UNIX_YEARS = range(2017, 2036)  # other numbers of ten digits are more probably ids


@dataclass(frozen=True)
class Stamp:
    """`at` is where it stands in the text. `moments` has one for each order in which its date makes sense."""

    at: slice
    moments: dict[DateOrder, datetime]


def dates_in(text: str) -> list[tuple[slice, dict[DateOrder, date]]]:
    """From left to right."""
    found = (match for form in _DATES for match in re.finditer(rf"(?i)(?<!\d)(?=({form}))", text))
    return sorted(((slice(*m.span(1)), days) for m in found if (days := _days(m))), key=lambda one: one[0].start)


def first_stamp(text: str) -> Stamp | None:
    """A date with a time of day, or else a Unix time."""
    for at, days in dates_in(text):
        if stamp := _timed(text, _JOINED, at, days):
            return stamp
    for match in re.finditer(_UNIX, text, re.IGNORECASE):
        moment = datetime.fromtimestamp(float(f"{match[1]}.{match[2] or match[3] or 0}"), UTC)
        if moment.year in _UNIX_YEARS:
            return Stamp(slice(*match.span()), {"ymd": moment})
    return None


def end_of(start: Stamp, text: str) -> Stamp | None:
    """The second stamp of a span, which may be a time of day alone."""
    until = re.compile(_UNTIL, re.IGNORECASE).match(text, start.at.stop)
    if not until:
        return None
    if (end := first_stamp(text[until.end() :])) and not end.at.start:
        return Stamp(slice(until.end(), until.end() + end.at.stop), end.moments)
    end = _timed(text, "(?P<joint>)", slice(until.end(), until.end()), {o: m.date() for o, m in start.moments.items()})
    if not end or sum(map(str.isdigit, text[end.at])) < 5:  # four digits are more probably a counter
        return None
    next_day = {o: timedelta(days=m.time() < start.moments[o].time()) for o, m in end.moments.items()}
    return Stamp(end.at, {order: moment + next_day[order] for order, moment in end.moments.items()})


def _days(match: re.Match[str]) -> dict[DateOrder, date]:
    said = match.groupdict()
    orders: dict[DateOrder, str] = {"ymd": "ymd"}
    if "a" in said:
        orders = {"dmy": "abc", "mdy": "acb", "ymd": "cba"} if "c" in said else {"dmy": "yba", "mdy": "yab"}
    days = {}
    for order, names in orders.items():
        year, month, day = (said[name].lower() for name in names)
        with suppress(ValueError):
            days[order] = date(
                2000 + int(year) % 100, _MONTHS.index(month) + 1 if month.isalpha() else int(month), int(day)
            )
    return days


def _timed(text: str, joint: str, at: slice, days: dict[DateOrder, date]) -> Stamp | None:
    match = re.compile(joint + _TIME + _ZONE, re.IGNORECASE).match(text, at.stop)
    if not match or (not match["S"] and not match["mark"] and match["H"].startswith("0")):  # such as a counter, 0001
        return None
    hour = int(match["H"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + 12 * (match["half"].lower() == "p")
    try:
        clock = time(hour, int(match["M"]), int(match["S"] or 0), int((match["f"] or "").ljust(6, "0")), _zone(match))
    except ValueError:
        return None
    stop = match.start("sign") if match["sign"] and not clock.tzinfo else match.end()
    return Stamp(slice(at.start, stop), {order: datetime.combine(day, clock) for order, day in days.items()})


def _zone(match: re.Match[str]) -> tzinfo | None:
    # A hyphen and digits are an offset only in ISO's form or after UTC; elsewhere they count something.
    is_iso = match["joint"].lower() == "t" and match["minutes"]
    if match["sign"] == "+" or (match["sign"] and (is_iso or match["utc"])):
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        return timezone(offset if match["sign"] == "+" else -offset)
    return UTC if match["utc"] else None
