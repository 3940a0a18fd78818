"""The libraries' stock messages speak of "this field". Here they name it, so that each can stand alone on a page."""

import re

STOCK = {
    r"This field is required\.|This (field|list) may not be (blank|null|empty)\.": "{} must be given.",
    r"Ensure this value is greater than or equal to (.+)\.": r"{} must be at least \1.",
    r"Ensure this value is less than or equal to (.+)\.": r"{} must be at most \1.",
    r"Ensure this (?:field|value) has (?:no more than|at most) (\d+ \w+).*": r"{} may have at most \1.",
    r"Ensure this (?:field|value) has at least (\d+ \w+).*": r"{} must have at least \1.",
    r"A valid integer is required\.|Enter a whole number\.": "{} must be a whole number.",
    r"(?:A|Enter a|Must be a|Not a)(?: valid)? (number|date|string|URL)(?: is required)?\.": r"{} must be a \1.",
    r"Date(?:time)? has wrong format\..*": "{} must be a date such as 2026-05-01, or 2026-05-01T14:03:00 with a time.",
    r"Must be a valid boolean\.": "{} must be true or false.",
    r'"(.*)" is not a valid choice\.': r"“\1” is not a valid choice for {}.",
    r"Select a valid choice\. (.*) is not one of the available choices\.": r"“\1” is not a valid choice for {}.",
    r'Invalid pk "(.*)" - object does not exist\.': r"{} names \1, which does not exist.",
    r"Null characters are not allowed\.": "{} may not hold null characters.",
    r"This field must be unique\.|.+ with this .+ already exists\.": "{} is already in use.",
}


def reworded(field: str, message: str) -> str:
    """Any message of Mien's own is left as it is."""
    name = "“" + field.replace("_", " ").capitalize().replace("\\", "") + "”"
    for pattern, sentence in STOCK.items():
        if match := re.fullmatch(pattern, message, re.DOTALL):
            return match.expand(sentence.format(name))
    return message
