"""Form widgets, made from the declarations of a study's settings."""

from dataclasses import fields
from typing import Any

import streamlit as st

from core.models.options import DEVICES
from core.studies.flags import Flag, Number, Switch
from core.studies.settings import Settings

from . import display, forms

_WIDTH = 135


def ask(kind: type[Settings], *names: str, **defaults: object) -> dict[str, Any]:
    """Show the named settings in a folded panel, and return their values by name."""
    defaults = {field.name: field.default for field in fields(kind)} | defaults
    with st.expander("Settings"), display.widget_row():
        return {name: _widget(name, kind.flags()[name], defaults[name]) for name in names}


def _widget(name: str, flag: Flag, default: Any) -> Any:
    label, kept = flag.label or name.capitalize(), forms.kept(name, default, flag.help)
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
