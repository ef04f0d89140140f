"""The process that registers the schedule with Prefect and starts its runs. `schedule` starts it."""

import asyncio
import sys

import orjson

from pipelines.console import say
from spiders.children import take_orders
from warehouse.errors import FabricscopeError


async def serve(crons: dict[str, str], timezone: str, missed: str | None, ready: str) -> None:
    """`crons` says when each deployment fires, and `missed` names one that is to catch up now."""
    from prefect.client.orchestration import get_client
    from prefect.runner import Runner
    from prefect.schedules import Cron
    from prefect.types.entrypoint import EntrypointType

    from pipelines.flows.refresh import require_api, scheduled_poll, scheduled_refresh

    require_api()
    flows = {"weekly": scheduled_refresh, "daily": scheduled_poll}
    runner = Runner("fabricscope", limit=1, query_seconds=5, prefetch_seconds=0)
    deployments = {
        name: await runner.aadd_flow(
            flows[name],
            name,
            schedule=Cron(cron, timezone=timezone),
            paused=False,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        for name, cron in crons.items()
    }
    say(ready)
    if missed:
        say("A run was missed while the schedule was down, so one starts now.")
        async with get_client() as client:
            await client.create_flow_run_from_deployment(deployments[missed])
    await runner.start()


if __name__ == "__main__":
    try:
        asyncio.run(serve(**orjson.loads(take_orders())))
    except FabricscopeError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_status)
