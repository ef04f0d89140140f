"""Bound our own server's list of past runs. Prefect's vacuum leaves runs alone on a short-lived server."""

from datetime import UTC, datetime, timedelta

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter
from prefect.exceptions import PrefectHTTPStatusError

from pipelines.console import say

KEPT = timedelta(days=30)


def forget_old_runs(api_url: str) -> None:
    """Their tasks and logs go with them. The server drops its events by itself, after a week."""
    old = FlowRunFilter.model_validate({"expected_start_time": {"before_": datetime.now(UTC) - KEPT}})
    try:
        with SyncPrefectClient(api_url) as client:
            while runs := client.read_flow_runs(flow_run_filter=old):
                for run in runs:
                    client.delete_flow_run(run.id)
    except PrefectHTTPStatusError as error:
        say(f"Warning: Prefect's old runs could not be deleted: HTTP {error.response.status_code}.")
