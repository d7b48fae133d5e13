"""The smallest Streamlit app with a chart: the baseline for a cold start."""

import altair as alt
import pandas as pd
import streamlit as st

table = pd.DataFrame({"x": range(10), "y": range(10)})
st.altair_chart(alt.Chart(table).mark_line().encode(x="x", y="y"))
