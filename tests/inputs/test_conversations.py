import json

import pandas as pd
import pytest

from core.errors import LayerscopeError
from core.inputs.text.documents import Turn
from tests.support.inputs import parquet, read_one, written

TURNS = [
    Turn("system", "Be brief."),
    Turn("user", "Où est\n  le café?"),
    Turn("assistant", "It's there."),
]
MESSAGES = [turn._asdict() for turn in TURNS]
SHARED = [
    {"from": role, "value": turn.content}
    for role, turn in zip(("system", "Human", "gpt"), TURNS, strict=True)
]
IMAGE = {"type": "image_url", "image_url": {"url": "https://example.org/a.png"}}
PARTS = [
    {"role": role, "content": [IMAGE, {"type": "text", "text": text}], "time": "10:31"}
    for role, text in TURNS
]


def conversations(corpus):
    ends = zip(corpus.bounds, corpus.bounds[1:], strict=False)
    return [corpus.conversation(start, end - 1) for start, end in ends]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


SAVED = {
    "a.jsonl": lines,
    "a.txt": lines,
    "a.json": lambda records: json.dumps({"data": records}, indent=1),
    "a.parquet": parquet,
    "a.csv": lambda records: pd.DataFrame(records).to_csv(index=False),
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize(
    "record",
    [
        {"messages": MESSAGES},
        {"conversations": SHARED},
        {"messages": PARTS},
        {"system": "Be brief.", "conversations": SHARED[1:]},
        {"prompt": MESSAGES[:2], "completion": MESSAGES[2:]},
        {"text": "All of it again.", "prompt": "Again.", "messages": MESSAGES},
    ],
)
def test_a_chat_log_gives_a_document_for_each_conversation(tmp_path, name, record):
    corpus = read_one(tmp_path, name, SAVED[name]([{"topic": t, **record} for t in "xy"]))
    assert conversations(corpus) == [TURNS] * 2 and not corpus.notes
    assert written(corpus) == ["Be brief.\n\nOù est\n  le café?\n\nIt's there."] * 2
    assert corpus.metadata["topic"] == ["x", "y"] and corpus.varying == ("role",)


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("a.json", json.dumps({"model": "m", "messages": MESSAGES}, indent=1), 1),
        ("a.json", json.dumps(MESSAGES), 1),
        ("a.json", json.dumps([MESSAGES, SHARED]), 2),
        ("a.jsonl", lines([MESSAGES, SHARED]), 2),
    ],
)
def test_a_bare_list_of_messages_is_a_conversation(tmp_path, name, content, count):
    assert conversations(read_one(tmp_path, name, content)) == [TURNS] * count


def test_by_role_each_run_of_a_roles_turns_is_a_document(tmp_path):
    record = {"id": 7, "messages": [*MESSAGES, {"role": "model", "content": "Truly."}]}
    corpus = read_one(tmp_path, "a.jsonl", lines([record]), divide_by="role")
    assert corpus.metadata["role"] == ["system", "user", "assistant"] and not corpus.varying
    assert written(corpus)[2] == "It's there.\n\nTruly." and corpus.metadata["id"] == ["7"] * 3


def test_the_json_of_tools_is_not_text(tmp_path):
    messages = [
        {"role": "user", "content": "Rain?"},
        {"role": "assistant", "content": None, "tool_calls": [{"name": "sky"}]},
        {"role": "function_call", "content": '{"name": "sky"}'},
        {"role": "tool", "content": '{"wet": true}'},
        {"role": "observation", "content": "It pours."},
    ]
    corpus = read_one(tmp_path, "a.jsonl", lines([{"messages": messages}]))
    assert conversations(corpus) == [[("user", "Rain?"), ("tool", "It pours.")]]


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize(
    "headings", [("instruction", "input", "output"), ("Instruction", "Context", "Response")]
)
def test_an_instruction_is_followed_by_its_input(tmp_path, name, headings):
    rows = [("Add.", "1 and 2", "3"), ("Greet me.", "", "Hello!")]
    records = [dict(zip(headings, row, strict=True)) | {"kind": "k"} for row in rows]
    corpus = read_one(tmp_path, name, SAVED[name](records))
    assert conversations(corpus) == [
        [("user", "Add.\n\n1 and 2"), ("assistant", "3")],
        [("user", "Greet me."), ("assistant", "Hello!")],
    ]
    assert set(corpus.metadata) == {"file", "kind"}


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("prompt\tcompletion", {}),
        ("Question\tAnswer", {}),
        ("input\toutput", {}),
        ("Frage\tAntwort", {"user": "Frage", "assistant": "Antwort"}),
        ("", {"user": "1", "assistant": "2", "system": "", "input": ""}),
    ],
)
@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_a_prompt_and_its_reply_are_two_turns(tmp_path, name, header, columns):
    for rows, turns in {
        "Why not?\tJust so.\n": [("user", "Why not?"), ("assistant", "Just so.")],
        "Why?\tBecause.\n": [("user", "Why?"), ("assistant", "Because.")],
    }.items():
        corpus = read_one(tmp_path, name, f"{header}\n{rows * 3}", columns=columns)
        assert conversations(corpus) == [turns] * 3


def test_a_table_of_texts_is_not_taken_for_conversations(tmp_path):
    for table in ("user,reply,text\nann,no,We sat.\n", "messages,text\n3,We sat.\n"):
        corpus = read_one(tmp_path, "a.csv", table)
        assert written(corpus) == ["We sat."] and not corpus.roles and not corpus.varying
    chosen = read_one(
        tmp_path, "a.csv", "prompt,response\nWhy?,So.\n", columns={"text": "response"}
    )
    assert written(chosen) == ["So."] and chosen.metadata["prompt"] == ["Why?"]


def test_a_row_with_no_list_of_messages_is_named(tmp_path):
    records = [{"messages": MESSAGES}, {"messages": [{"words": "Hi"}]}, {"messages": []}]
    corpus = read_one(tmp_path, "a.jsonl", lines(records))
    assert len(corpus.documents) == 1 and "rows 2, 3. Row 2: it needs a list" in corpus.notes[0]
    with pytest.raises(LayerscopeError, match="list of messages"):
        read_one(tmp_path, "b.jsonl", lines(records[1:]), columns={"messages": "messages"})
