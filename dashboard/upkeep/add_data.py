import streamlit as st

from dashboard import ui
from dashboard.upkeep.entry_files import upload
from dashboard.upkeep.entry_forms import form
from dashboard.upkeep.entry_history import entries
from dashboard.upkeep.entry_outcome import show_last_change

ui.header("Add data", "Enter a figure from a call or a report, or take in a file. Any entry can be undone.")
may_edit = ui.may_edit()
if may_edit:
    if ui.pick_tab({"form": "Enter by hand", "file": "Upload files"}) == "form":
        form()
    else:
        show_last_change()
        upload()
st.subheader("Your entries", anchor=False)
entries(may_edit=may_edit)
