"""`wirepact new`."""

from pathlib import Path

import click

from wirepact.cli.output import say


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--template",
    type=click.Choice(["server", "app"]),
    default="server",
    show_default=True,
    help="`app` adds an App with a metric card, a chart and a table, and needs Node.",
)
@click.option("--name", help="The project's name. The default is the folder's.")
def command(folder: Path, template: str, name: str | None) -> None:
    """Start a project that passes every gate.

    Writes contracts, handlers, tests, fixtures, a README, a CI workflow and a skill for coding agents.
    It never overwrites a file.
    """
    from shlex import quote

    from wirepact.gates.wheel import is_local
    from wirepact.scaffold.new import new_project
    from wirepact.text import printable, shown_path

    project = new_project(folder, template, name)
    where = printable(quote(shown_path(project.root)))
    script = printable(quote(str(project.root / ".venv" / "bin" / project.name)))
    lines = [
        f"Started {project.name} in {where}. Next:",
        "",
        f"  cd {where}",
        "  python -m venv .venv && . .venv/bin/activate && pip install -e . pytest",
        "  wirepact test",
        "",
        "To add it to Claude Code (the README has the lines for other hosts):",
        "",
        f"  claude mcp add {project.name} -- {script}",
    ]
    if is_local(project.requirement):
        lines += [
            "",
            f"The project depends on {printable(project.requirement)}, a local path that only this machine has.",
            "Put the address of wirepact's repository in pyproject.toml before you share it or run its CI.",
        ]
    if repository := project.outer_repository:
        inside = printable(project.root.relative_to(repository).as_posix())
        lines += [
            "",
            "GitHub reads workflows only at a repository's root. Move .github/workflows/ci.yml to",
            f"{printable(str(repository))}, and set its `working-directory` to {inside}.",
        ]
    say("\n".join(lines))
