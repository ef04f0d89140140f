import signal
from typing import Annotated

import typer

from pipelines.console import say
from warehouse.home.folder import Home

app = typer.Typer()


@app.command()
def schedule(
    cron: Annotated[
        str | None,
        typer.Option(
            metavar="EXPR", help='When to refresh. The default is "0 6 * * 1": Monday at 06:00 local.'
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(min=1, max=65535, metavar="N", help="Where Prefect shows the runs, on loopback.")
    ] = 4200,
) -> None:
    """Refresh every week and poll the feeds daily, until stopped. PREFECT_API_URL names your own server."""
    from pipelines.flows.hosting.schedule import keep_schedule

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        keep_schedule(Home.open(), cron, port)
    except KeyboardInterrupt:
        say("The schedule has stopped.")
