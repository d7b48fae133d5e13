"""Form widgets, made from the declarations of a study's settings."""

from dataclasses import fields
from typing import Any

import streamlit as st

from core.models.options import DEVICES
from core.studies.flags import Flag, Number, Switch
from core.studies.settings import Settings

from ..page import display, text
from . import forms

_WIDTH = 135


def ask(kind: type[Settings], *names: str, **defaults: object) -> dict[str, Any]:
    """Show the named settings in a folded panel, and return their values by name.

    Those that the user has changed are named outside the panel, since they outlast the input.
    """
    defaults = {field.name: field.default for field in fields(kind)} | defaults
    flags = kind.flags()
    with st.expander("Settings", key=forms.key("settings")), display.widget_row():
        chosen = {name: _widget(name, flags[name], defaults[name]) for name in names}
    changed = [
        f"{_label(name, flags[name])}: "
        f"{('on' if value else 'off') if isinstance(value, bool) else value}"
        for name, value in chosen.items()
        if value not in (defaults[name], None, "")
    ]
    if changed:
        text.small(f"Changed settings. {'; '.join(changed)}.")
    return chosen


def _label(name: str, flag: Flag) -> str:
    return flag.label or name.replace("_", " ").capitalize()


def _widget(name: str, flag: Flag, default: Any) -> Any:
    label, kept = _label(name, flag), forms.kept(name, default, flag.help)
    if isinstance(flag, Switch):
        return st.checkbox(flag.help.removesuffix("."), default, **kept)
    if isinstance(flag, Number):
        return st.number_input(
            label,
            flag.low,
            flag.high,
            default,
            help=flag.help,
            placeholder="Default",
            width=_WIDTH,
            **kept,
        )
    if choices := (DEVICES if name == "device" else flag.choices):
        at = None if default is None else choices.index(default)
        return st.selectbox(
            label, choices, at, help=flag.help, placeholder="Default", width=_WIDTH, **kept
        )
    return st.text_input(label, default, help=flag.help, **kept)
