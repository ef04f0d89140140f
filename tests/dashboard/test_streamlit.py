"""Why the dashboard departs from Streamlit's own ways. When one of these fails, drop the departure."""

from unittest.mock import Mock

from streamlit import net_util
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.web.server.server_util import is_url_from_allowed_origins

from dashboard.__main__ import keep_offline

BOUND = """
import streamlit as st

names = {"first": "First Inc", "second": "Second Inc"}
st.selectbox("Vendor", list(names), format_func=names.get, key="vendor", bind="query-params")
st.number_input("GPUs", 1, 1000, 512, key="gpus", bind="query-params")
"""


def bound(**selection):
    app = AppTest.from_string(BOUND, default_timeout=180)
    app._bidi_component_manager = BidiComponentManager()
    app.query_params.update(selection)
    app.run()
    return app.selectbox[0].value, app.number_input[0].value, len(app.warning)


def test_streamlits_binding_ignores_a_slug_and_drops_a_bad_value_in_silence():
    assert bound(vendor="Second Inc", gpus="64") == ("second", 64, 0)
    assert bound(vendor="second", gpus="5000") == ("first", 512, 0)


def test_streamlit_looks_up_the_machines_addresses_unless_it_is_kept_offline(monkeypatch):
    look_up = Mock(return_value=None)
    monkeypatch.setattr(net_util, "get_internal_ip", look_up)
    monkeypatch.setattr(net_util, "get_external_ip", look_up)
    unlisted_loopback = "http://[::1]:8501"

    is_url_from_allowed_origins(unlisted_loopback)
    assert look_up.call_count == 2

    keep_offline()
    is_url_from_allowed_origins(unlisted_loopback)
    assert look_up.call_count == 2
