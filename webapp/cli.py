"""The `mien` command. Django is imported only by the commands that need it."""

import click

from emotions.commands.analyze import analyze
from emotions.commands.evaluate import evaluate
from emotions.commands.markers import markers
from emotions.commands.train import train
from webapp import __version__
from webapp.ops.backup.commands import backup, restore
from webapp.ops.server.commands import health, serve, web, worker
from webapp.ops.server.startup import open_installation


@click.group(commands=[analyze, train, evaluate, markers, serve, web, worker, health, backup, restore])
@click.version_option(__version__)
def main() -> None:
    """Find the moments in surveillance footage when a group suddenly looked afraid or angry."""


@main.command()
@click.argument("name")
@click.option(
    "--role", type=click.Choice(["viewer", "reviewer", "analyst", "admin"]), default="reviewer", show_default=True
)
def key(name: str, role: str) -> None:
    """Make an API key and print it. It cannot be shown again."""
    if not 0 < len(name.strip()) <= 140:
        raise click.BadParameter("It must have 1 to 140 characters.", param_hint="NAME")
    open_installation(may_be_new=True)
    from webapp.accounts.commands import make_key

    click.echo(make_key(name.strip(), role))


@main.command()
@click.argument("name")
def password(name: str) -> None:
    """Give a person a new password, typed at the prompt or piped in."""
    open_installation()
    from webapp.accounts.commands import reset_password

    reset_password(name)
