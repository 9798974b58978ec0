"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from fashcast_db.cli.formats import Format

ProjectOption = Annotated[Path, typer.Option("--project", metavar="DIR", help="The project's folder.")]
FormatOption = Annotated[Format, typer.Option("--format", help="csv and json give exact values.")]
