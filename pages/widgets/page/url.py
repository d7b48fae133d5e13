"""Widgets whose value lives in the URL, so that a link restores the view.

Streamlit's own binding writes an option's label, which would tie links to the wording.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, Literal, TypeVar

import streamlit as st

from core.inputs.text.tokens import without_accents

_T = TypeVar("_T")
_D = TypeVar("_D")
Width = int | Literal["stretch"]


def one(name: str, options: Iterable[_T], default: _D) -> _T | _D:
    """The option that the URL names. A stale or mistyped value gives the default."""
    written = st.query_params.get(name)
    return next((option for option in options if str(option) == written), default)


def update(changes: Mapping[str, object]) -> None:
    """Change the address in one step, so that Back undoes it in one. None removes a parameter."""
    before = {name: st.query_params.get_all(name) for name in st.query_params}
    after = dict(before)
    for name, value in changes.items():
        if value is None:
            after.pop(name, None)
        else:
            after[name] = list(map(str, value)) or [""] if isinstance(value, list) else [str(value)]
    if after != before:
        st.query_params.from_dict(after)


def write(name: str, value: object, clears: Iterable[str] = ()) -> None:
    update(dict.fromkeys(clears) | {name: value})


def follow(mark: Mapping[str, Any]) -> None:
    """For a chart whose marks have whole numbers, in fields named like the screen's parameters."""
    update({name: int(value) for name, value in mark.items()})


def bind(
    name: str,
    value: object,
    clears: Iterable[str] = (),
    also: Callable[[Any], Mapping[str, object]] = lambda chosen: {},
) -> dict[str, Any]:
    """A widget's arguments, so that it shows `value` and writes a change to the URL.

    `also` gives any other parameters that a new choice changes. Give the widget `value` as its
    default too. A value is sent only once, so a widget whose script reaches the browser after the
    next run starts at its default, and reports that as a choice.
    """
    key = f"url-{name}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def on_change() -> None:
        chosen = st.session_state[key]
        update({**dict.fromkeys(clears), name: chosen, **also(chosen)})

    return {"key": key, "on_change": on_change}


def _resend(name: str) -> None:
    """Send a widget its value again, which it needs in order to show a changed label."""
    st.session_state.pop(f"url-{name}", None)


def segments(
    label: str, name: str, options: dict[str, str], clears: Iterable[str] = (), default: str = ""
) -> str:
    """A choice among a few; `options` gives each one's label. The first is the usual default."""
    value = one(name, options, default or next(iter(options)))
    st.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        default=value,
        required=True,
        **bind(name, value, clears),
    )
    return value


def slider(label: str, name: str, options: Sequence[int], default: int, width: Width) -> int:
    value = one(name, options, default)
    if len(options) > 1:
        st.select_slider(
            label, options, value, format_func="{:,}".format, width=width, **bind(name, value)
        )
    return value


def limit(label: str, name: str, steps: Sequence[int], default: int, width: Width) -> int:
    """A slider that also takes any other number from the URL, such as another screen's limit."""
    written = st.query_params.get(name, "")
    given = [int(written)] if written.isdecimal() and len(written) < 16 else []
    return slider(label, name, sorted({*steps, *given}), default, width)


def select(
    label: str,
    name: str,
    options: Mapping[_T, str],
    default: _T,
    width: Width = "stretch",
    clears: Iterable[str] = (),
    also: Callable[[Any], Mapping[str, object]] = lambda chosen: {},
) -> _T:
    """`options` gives each one's label."""
    value, listed = one(name, options, default), list(options)
    if st.session_state.get(shown := f"label-of-{name}") != options[value]:
        st.session_state[shown] = options[value]
        _resend(name)
    st.selectbox(
        label,
        listed,
        listed.index(value),
        format_func=options.__getitem__,
        width=width,
        **bind(name, value, clears, also),
    )
    return value


def two(
    labels: Sequence[str], options: Mapping[_T, str], usual: Sequence[_T], width: int
) -> tuple[_T, _T]:
    """Two different options, `first` and `second`. Choosing the second as the first swaps them."""
    first = one("first", options, usual[0])
    others = [option for option in (*usual, *options) if option != first]
    second = one("second", others, others[0])
    if st.query_params.get("second") == str(first):
        write("second", second)

    def also(new: _T) -> dict[str, _T]:
        return {"second": first if new == second else second}

    select(labels[0], "first", options, first, width, also=also)
    remaining = {option: label for option, label in options.items() if option != first}
    select(labels[1], "second", remaining, second, width, also=lambda new: {"first": first})
    return first, second


def search(label: str, name: str, options: Mapping[_T, str], width: int) -> _T | None:
    """A choice among many, which may be left empty."""
    value = one(name, options, None)
    if value is not None:
        _resend(name)  # In place of a default, with which the box could not be emptied.
    st.selectbox(
        label,
        list(options),
        index=None,
        format_func=lambda option: _findable(options[option]),
        placeholder="Type, or click one",
        filter_mode="contains",
        width=width,
        **bind(name, value),
    )
    return value


def _findable(label: str) -> str:
    """The box filters by the letters of its labels, so one with accents is repeated without."""
    if label.isascii():
        return label
    words = dict.fromkeys(
        word for word in label.split() if without_accents(word) != word.casefold()
    )
    plain = filter(str.isascii, map(without_accents, words))
    return " · ".join([label, *plain])


def several(
    label: str,
    name: str,
    options: Mapping[_T, str],
    default: Sequence[_T],
    width: Width = "stretch",
    wrap: bool | None = None,
) -> list[_T]:
    """In the order of `options`. An empty choice is written too, to tell it from the default."""
    written = st.query_params.get_all(name)
    known = {str(option): option for option in options}
    # The widget keeps its own order: sending it another would undo a click made meanwhile.
    value = (
        [known[one] for one in dict.fromkeys(written) if one in known] if written else list(default)
    )
    st.multiselect(
        label,
        list(options),
        value,
        format_func=lambda option: _findable(options[option]),
        width=width,
        wrap=wrap,
        **bind(name, value),
    )
    return [option for option in options if option in value] if written else value


def toggle(label: str, name: str, default: bool) -> bool:
    value = one(name, (True, False), default)
    st.toggle(label, value, **bind(name, value))
    return value


def number(label: str, name: str, highest: int) -> int:
    """A number from 1. If there is only one, there is no widget."""
    value = one(name, range(1, highest + 1), 1)
    if highest > 1:
        st.number_input(
            f"{label}, of {highest:,}", 1, highest, value, width=150, **bind(name, value)
        )
    return value


def line(
    label: str, name: str, example: str, width: Width, clears: Iterable[str] = (), default: str = ""
) -> str:
    """A line of text. `example` may be a user's word: a placeholder is not read as Markdown."""
    value = st.query_params.get(name, default)
    st.text_input(label, value, placeholder=example, width=width, **bind(name, value, clears))
    return value.strip()


def area(label: str, name: str, hint: str, width: Width) -> str:
    value = st.query_params.get(name, "")
    st.text_area(label, value, placeholder=hint, width=width, **bind(name, value))
    return value


def axes(count: int) -> tuple[int, int]:
    """A pair of factorial axes, numbered from 0."""
    pairs = {f"{x + 1}-{y + 1}": (x, y) for x, y in combinations(range(count), 2)}
    return pairs[select("Axes", "axes", {k: k.replace("-", " and ") for k in pairs}, "1-2", 110)]
