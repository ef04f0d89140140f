import os
from pathlib import Path
from typing import Annotated, Literal, cast, get_args

import typer

from pipelines.console import say
from pipelines.load.rebuild import ensure_warehouse
from warehouse.errors import InputError
from warehouse.home.files import write_atomically
from warehouse.home.folder import Home

app = typer.Typer()
DEFAULT_VIEW = "who_gets_paid"
FileFormat = Literal["csv", "parquet"]


@app.command()
def export(
    file: Annotated[
        str,
        typer.Argument(
            help="NAME.xlsx: the Excel model. NAME.csv or .parquet: one view. NAME.zip or FOLDER/: all views."
        ),
    ],
    view: Annotated[
        list[str] | None,
        typer.Option(
            help=f"The view to export. Default: the one that the file is named for, or {DEFAULT_VIEW}."
        ),
    ] = None,
    style: Annotated[
        FileFormat | None, typer.Option("--format", help="For a zip file or a folder. Default: csv.")
    ] = None,
) -> None:
    """Write the Excel model, with live formulas, or views as CSV or Parquet."""
    path, views = Path(file).expanduser(), view or []
    suffix = path.suffix.lower().removeprefix(".")
    if not path.absolute().parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    if file.endswith(("/", os.sep)) or path.is_dir():
        _export_folder(path, views, style)
    elif suffix == "xlsx":
        _export_workbook(path, views, style)
    elif suffix == "zip":
        from pipelines.exports.views import zipped

        files = _view_files(views, style)
        write_atomically(path, zipped(files))
        say(f"Wrote {_counted(files)} to {path}")
    elif suffix in get_args(FileFormat):
        _export_view(path, cast(FileFormat, suffix), views, style)
    else:
        raise InputError(f"End {file!r} with .xlsx, .csv, .parquet or .zip, or with / for a folder.")


def _export_workbook(path: Path, views: list[str], style: FileFormat | None) -> None:
    from pipelines.exports.workbook import workbook_bytes
    from pipelines.load.gather import gather

    if views or style:
        raise InputError(
            "The Excel model takes no --view or --format. For a view, name a .csv or .parquet file."
        )
    write_atomically(path, workbook_bytes(gather(Home.open())))
    say(f"Wrote the Excel model to {path}")


def _export_view(path: Path, ending: FileFormat, views: list[str], style: FileFormat | None) -> None:
    from pipelines.exports.views import view_names

    if style not in (None, ending):
        raise InputError(f"--format {style} contradicts the name {path.name}.")
    if len(views) > 1:
        raise InputError(f"A .{ending} file holds one view. For several, name a .zip file or a folder.")
    name = views[0] if views else path.stem if path.stem in view_names() else DEFAULT_VIEW
    [content] = _view_files([name], ending).values()
    write_atomically(path, content)
    say(f"Wrote the view {name} to {path}")


def _export_folder(folder: Path, views: list[str], style: FileFormat | None) -> None:
    if folder.is_file():
        raise InputError(f"{folder} is a file, not a folder.")
    files = _view_files(views, style)
    for name, content in files.items():
        write_atomically(folder / name, content, durable=False)
    say(f"Wrote {_counted(files)} to {folder}")


def _view_files(views: list[str], style: FileFormat | None) -> dict[str, bytes]:
    from pipelines.exports.views import view_files

    return view_files(ensure_warehouse(Home.open()), style or "csv", views)


def _counted(files: dict[str, bytes]) -> str:
    return "1 view" if len(files) == 1 else f"{len(files)} views"
