"""The settings that buy speed at the price of other scores, each of which says so."""

import streamlit as st

from core.models.options import BFLOAT16_NOTE, PRECISIONS
from core.studies.attention.settings import ADAPTIVE_NOTE, SOFTMAXES


def precision() -> str:
    return st.selectbox("Precision", PRECISIONS, help=BFLOAT16_NOTE, width=135)


def softmax() -> str:
    return st.selectbox("Softmax", SOFTMAXES, help=ADAPTIVE_NOTE, width=135)
