"""`python -m rfteach` is the `rfteach` command."""

from .cli import app

app(prog_name="rfteach")
