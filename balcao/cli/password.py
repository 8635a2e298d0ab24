"""`balcao password`: the staff logins of the counter page."""

import sys

import click

from balcao.cli.options import input_lines, with_shop_and_state
from balcao.shop import Shop
from channels.counter.passwords import DEFAULT_NAME, Access, StaffPasswords


@click.command()
@click.argument("name", default=DEFAULT_NAME)
@click.option("--remove", is_flag=True, help="Remove this login, which ends its sessions.")
@click.option("--list", "list_names", is_flag=True, help="Print the stored logins' names.")
@click.option(
    "--role",
    type=click.Choice([role.value for role in Access]),
    help="A clerk cannot change the settings. Default: as it was, or owner for a new login.",
)
@with_shop_and_state
def command(shop: Shop, name: str, remove: bool, list_names: bool, role: str | None) -> None:
    """Set a staff login of the counter page.

    With no NAME, this is the shop's login, for which staff leave the name blank. The password
    is asked for twice, or read from a pipe. Only its hash is stored.
    """
    passwords = StaffPasswords(shop.state_dir)
    name = passwords.known_as(name)
    if list_names:
        for stored in passwords.names():
            click.echo(stored)
    elif remove:
        passwords.remove(name)
        click.echo(f"Removed the login {name!r}.")
    else:
        passwords.store(name, _ask(), Access(role) if role else None)
        click.echo(f"Stored the login {name!r} in {passwords.path}.")


def _ask() -> str:
    if not sys.stdin.isatty():
        return next(input_lines(), "")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))
