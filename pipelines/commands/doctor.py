from dataclasses import asdict

import typer

from pipelines.console import Format, FormatOption, print_rows, say
from warehouse.errors import EXIT_INCOMPLETE

app = typer.Typer()


@app.command()
def doctor(style: FormatOption = Format.TABLE) -> None:
    """Try what a refresh needs, and say what to change. It stores nothing, and posts nothing.

    Checks the disk, the settings, the contact, the certificates, the proxy and the webhook's address, and
    asks each source for one address. Exits 3 if anything fails.
    """
    from pipelines.flows.doctor import examine

    findings = examine()
    print_rows([asdict(finding) for finding in findings], style)
    if failed := [finding.check for finding in findings if finding.result == "failed"]:
        say(f"{len(failed)} of {len(findings)} checks failed, starting with {failed[0]}.")
        raise typer.Exit(EXIT_INCOMPLETE)
    say("A refresh has all that it needs.")
