import pytest

from tests.webapp.calls import API


@pytest.mark.parametrize(
    ("path", "sentence"),
    [
        ("sources/1/expiry-preview/?days=0", "“Days” must be at least 1."),
        ("sources/1/expiry-preview/?days=99999", "“Days” must be at most 36500."),
        ("sources/1/expiry-preview/?days=x", "“Days” must be a whole number."),
        ("sources/1/expiry-preview/", "“Days” must be given."),
        ("recordings/?source=0", "“Source” must be at least 1."),
        ("recordings/?status={}\\1", "“{}\\1” is not a valid choice for “Status”."),
        (f"recordings/?search={'x' * 256}", "“Search” may have at most 255 characters."),
    ],
)
def test_a_stock_message_names_its_field(api, path, sentence):
    refusal = api.get(f"{API}/{path}").json()
    assert (refusal["error"], *refusal["fields"].values()) == (sentence, [sentence])
