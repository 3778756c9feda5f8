"""The `rfteach` command. Each command imports what it needs when it runs, so help is quick."""

import typer

from . import audit, grade, inspect, lab, slides, training

app = typer.Typer(
    help="Learn, teach and audit random forests.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (lab, slides, grade, audit, inspect, training):
    app.add_typer(commands.app)
