"""The `fabricscope` command: gathers the modules of `commands/`, and turns failures into exit statuses."""

import atexit
import gc
import importlib
import os
import pkgutil
import sys

import typer

from pipelines import commands
from warehouse.errors import EXIT_FAILED, FabricscopeError

_OBJECTS_BETWEEN_COLLECTIONS = 300_000


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Who gets paid for the networks inside AI clusters: InfiniBand, Ethernet and NVLink.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        if not module.name.startswith("_"):
            app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        # The process is the command's own. Looking for cycles among what imports and builds make is wasted.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    from pipelines.console import say, write_any_text

    write_any_text()
    try:
        build_app()(arguments, prog_name="fabricscope")
    except FabricscopeError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_status)
    except OSError as error:
        place = f" ({os.fsdecode(error.filename)})" if error.filename else ""
        say(f"Error: {error.strerror or error}{place}")
        sys.exit(EXIT_FAILED)
