import streamlit as st

from dashboard import ui
from dashboard.upkeep.entry_files import upload
from dashboard.upkeep.entry_forms import form
from dashboard.upkeep.entry_history import recent_entries
from dashboard.upkeep.entry_outcome import show_last_change

ui.header("Add data", "Enter a figure from a call or a report, or take in a file. Any entry can be undone.")
may_edit = ui.may_edit()
show_last_change()
if may_edit:
    view = ui.pick_tab({"form": "Enter by hand", "file": "Upload files"})
    if view == "form":
        form()
    else:
        upload()
st.subheader("Recent entries", anchor=False)
recent_entries(may_edit=may_edit)
