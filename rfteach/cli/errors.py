"""How a command stops on bad input."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn bad input into its message on standard error and exit code 2, with no traceback."""
    try:
        yield
    except BrokenPipeError:  # a reader such as `head` has left; typer ends quietly
        raise
    except (ValueError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(2) from None
