from pathlib import Path

import pytest

from core import LayerscopeError
from core.studies.flags import Columns, CommaList, Flag, Number, Repeated, Switch

POOLING, STEPS = Flag("", choices=("mean", "last")), Number("", 1, 5000)
COLUMNS = Columns("", name="column")
NOT_A_COUNT = "Give a whole number from 1 to 5,000."


@pytest.mark.parametrize(
    ("flag", "given", "parsed", "written"),
    [
        (Flag(""), "any text", "any text", ["--my-setting", "any text"]),
        (Flag("", name="other"), Path("a"), Path("a"), ["--other", "a"]),
        (POOLING, "last", "last", ["--my-setting", "last"]),
        (STEPS, 1, 1, ["--my-setting", "1"]),
        (STEPS, 5000, 5000, ["--my-setting", "5000"]),
        (Switch(""), 1, True, ["--my-setting"]),
        (Switch(""), 0, False, ["--no-my-setting"]),
        (Repeated(""), "a,b", ["a,b"], ["--my-setting", "a,b"]),
        (Repeated(""), Path("a"), [Path("a")], ["--my-setting", "a"]),
        (Repeated("", name="model"), ("a", "b"), ["a", "b"], ["--model", "a", "--model", "b"]),
        (CommaList(""), " a, b,,", ("a", "b"), ["--my-setting", "a,b"]),
        (CommaList(""), [0, 1], ("0", "1"), ["--my-setting", "0,1"]),
        (CommaList(""), 0, ("0",), ["--my-setting", "0"]),
        (CommaList(""), None, (), ["--my-setting", ""]),
        (COLUMNS, {"word": "Lemma"}, {"word": "Lemma"}, ["--column", "word=Lemma"]),
        (COLUMNS, ["word = a=b"], {"word": "a=b"}, ["--column", "word=a=b"]),
    ],
)
def test_a_value_is_parsed_and_written_as_arguments(flag, given, parsed, written):
    found = flag.parse("my_setting", given)
    assert found == parsed and type(found) is type(parsed)
    assert flag.parse("my_setting", found) == parsed
    assert flag.arguments("my_setting", found) == written


@pytest.mark.parametrize(
    ("flag", "given", "message"),
    [
        (POOLING, "max", 'The setting "max" is unknown. Choose from: mean, last.'),
        (POOLING, None, 'The setting "None" is unknown. Choose from: mean, last.'),
        (STEPS, 0, f"setting is 0. {NOT_A_COUNT}"),
        (STEPS, 5001, f"setting is 5001. {NOT_A_COUNT}"),
        (STEPS, 2.5, f"setting is 2.5. {NOT_A_COUNT}"),
        (STEPS, "2", f"setting is '2'. {NOT_A_COUNT}"),
        (COLUMNS, ["Lemma"], 'The column "Lemma" needs a role and a heading: word=Lemma.'),
    ],
)
def test_a_bad_value_is_named_with_what_is_allowed(flag, given, message):
    with pytest.raises(LayerscopeError) as raised:
        flag.parse("setting", given)
    assert str(raised.value) == message
