"""Bringing something that has just appeared into view."""

import time

import streamlit as st


def reveal(selector: str) -> None:
    """Scroll, if need be, to the first element that a CSS selector of our own finds."""
    # The time makes each call a new element, whose script runs again.
    st.html(
        f"<script>/* {time.time()} */ setTimeout(() => document.querySelector({selector!r})"
        '?.scrollIntoView({block: "nearest", behavior: "smooth"}), 300)</script>',
        unsafe_allow_javascript=True,
    )
