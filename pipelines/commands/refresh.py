from typing import Annotated

import typer

from warehouse.home.folder import Home

app = typer.Typer()


@app.command()
def refresh(
    sources: Annotated[
        list[str] | None,
        typer.Option(
            "--source", metavar="SLUG", help="Crawl only this source, such as sec. May be repeated."
        ),
    ] = None,
    vendors: Annotated[
        list[str] | None,
        typer.Option("--vendor", metavar="NAME", help="Crawl only for this vendor. May be repeated."),
    ] = None,
) -> None:
    """Crawl the sources, read the inbox, build the warehouse and write the brief.

    Exits 0 when all is done; 3 when it published but something was incomplete; 1 when it failed.
    """
    from pipelines.flows.hosting.api import prefect_api, prefect_settings
    from pipelines.flows.plan import plan_crawls
    from pipelines.flows.reporting import reported, reporting_failure
    from pipelines.flows.steps import Outcome

    def run_flow() -> Outcome:
        with prefect_settings(home), prefect_api(home):
            from pipelines.flows.refresh import run_refresh

            return run_refresh(sources or [], vendors or [])

    home = Home.open()
    # Faults are told before Prefect's slow start: one in the set-up to the webhook too, bad usage only here.
    with reporting_failure(home, "refresh"):
        plan_crawls(home)
    plan_crawls(home, sources or [], vendors or [])
    raise typer.Exit(reported(home, "refresh", run_flow).exit_status)
