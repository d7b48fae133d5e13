"""The folded widgets of a form, made from the declarations of a study's settings."""

from dataclasses import fields
from functools import partial
from typing import Any

import streamlit as st

from core.models.options import DEVICES
from core.studies.flags import Flag, Number, Switch
from core.studies.settings import Settings

from ..page import display, frame, text
from . import forms, problems

_WIDTH = 190


def ask(kind: type[Settings], *names: str, **defaults: object) -> dict[str, Any]:
    """Show the named settings in the folded panel, and return their values by name.

    Their errors and those that the user has changed stand just under it, where they can be seen.
    """
    defaults = {field.name: field.default for field in fields(kind)} | defaults
    flags = kind.flags()
    labels = {name: flags[name].label or name.replace("_", " ").capitalize() for name in names}
    with forms.more(), display.widget_row():
        chosen = {name: _widget(name, labels[name], flags[name], defaults[name]) for name in names}
    changed = [
        f"{labels[name]}: {('on' if value else 'off') if isinstance(value, bool) else value}"
        for name, value in chosen.items()
        if value not in (defaults[name], None)
    ]
    with frame.this_run()["end"]:
        problems.place_for(**labels)
        for name, value in chosen.items():
            if isinstance(flags[name], Number) and value is not None:
                problems.checked(partial(flags[name].parse, labels[name], value))
        if changed:
            text.small(f"Changed settings. {'; '.join(changed)}.")
    return chosen


def _widget(name: str, label: str, flag: Flag, default: Any) -> Any:
    about: dict[str, Any] = {"help": text.literal(flag.help)}
    kept = about | forms.kept(name, default, flag.help)
    if isinstance(flag, Switch):
        return st.checkbox(label, default, **kept)
    if isinstance(flag, Number):
        # Given limits, the box would hold back a number outside them, and Start would stay on.
        return st.number_input(
            label, value=default, step=1, placeholder="Default", width=_WIDTH, **kept
        )
    if choices := (DEVICES if name == "device" else flag.choices):
        at = None if default is None else choices.index(default)
        return st.selectbox(label, choices, at, placeholder="Default", width=_WIDTH, **kept)
    return st.text_input(label, **about, **forms.typed(name, default, flag.help)) or default
