"""The process that registers the schedule with Prefect and starts its runs. `schedule` starts it."""

import asyncio
import sys

import orjson

from pipelines.console import say
from spiders.children import take_orders
from warehouse.errors import FabricscopeError

DEPLOYMENT = "weekly"


async def serve(cron: str, timezone: str, catch_up: bool, ready: str) -> None:
    from prefect.client.orchestration import get_client
    from prefect.runner import Runner
    from prefect.schedules import Cron
    from prefect.types.entrypoint import EntrypointType

    from pipelines.flows.refresh import require_api, scheduled_refresh

    require_api()
    runner = Runner("fabricscope", limit=1, query_seconds=5, prefetch_seconds=0)
    deployment = await runner.aadd_flow(
        scheduled_refresh,
        DEPLOYMENT,
        schedule=Cron(cron, timezone=timezone),
        paused=False,
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    say(ready)
    if catch_up:
        say("A run was missed while the schedule was down, so one starts now.")
        async with get_client() as client:
            await client.create_flow_run_from_deployment(deployment)
    await runner.start()


if __name__ == "__main__":
    try:
        asyncio.run(serve(**orjson.loads(take_orders())))
    except FabricscopeError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_status)
