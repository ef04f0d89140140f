"""The process of our own Prefect server. `api` starts it."""

import os
from pathlib import Path

import orjson

from pipelines.flows.hosting.api import LOOPBACK
from spiders.children import take_orders


def main() -> None:
    orders = orjson.loads(take_orders())
    port, ui = orders["port"], orders["ui"]
    os.environ.update(
        PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="WARNING",
        PREFECT_API_BLOCKS_REGISTER_ON_START="false",
        PREFECT_SERVER_UI_API_URL="/api",
        PREFECT_SERVER_UI_STATIC_DIRECTORY=str(Path.cwd() / "ui"),
        PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT="false",
        PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS="10",
        # The API runs code and has no sign-in, so no other site's page may call it.
        PREFECT_SERVER_CORS_ALLOWED_ORIGINS=f"http://{LOOPBACK}:{port}",
    )
    import uvicorn
    from prefect.server.api.server import create_app
    from starlette.middleware.trustedhost import TrustedHostMiddleware

    app = TrustedHostMiddleware(create_app(ephemeral=not ui, final=True), [LOOPBACK, "localhost"])
    uvicorn.run(
        app, host=LOOPBACK, port=port, log_level="warning", lifespan="on", timeout_graceful_shutdown=3
    )


if __name__ == "__main__":
    main()
