"""What the calculator reads from the warehouse."""

from pathlib import Path

from warehouse.database.query import query
from warehouse.records.entered import Deployment, Price
from warehouse.stores.inputs import R


def stored_prices(warehouse: Path) -> list[Price]:
    return _records(warehouse, Price, "prices")


def stored_deployments(warehouse: Path) -> list[Deployment]:
    return _records(warehouse, Deployment, "deployments")


def _records(warehouse: Path, model: type[R], view: str) -> list[R]:
    columns = ", ".join(f'"{field.alias or name}"' for name, field in model.model_fields.items())
    return [model.from_cells(row) for row in query(warehouse, f"SELECT {columns} FROM {view} ORDER BY ALL")]
