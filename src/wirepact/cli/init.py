"""`wirepact init`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wirepact.cli.output import say
from wirepact.cli.source_arguments import Sources, SourcesCommand, header_option, sources_argument, timeout_option

if TYPE_CHECKING:
    from wirepact.scaffold.init import Adoption


def _variables(context: click.Context, _: click.Parameter, settings: tuple[str, ...]) -> dict[str, str]:
    variables = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not (name.isascii() and name.isidentifier()):
            raise click.BadParameter("Write it as NAME or NAME=VALUE.", context)
        variables[name] = value if equals else f"${{{name}}}"
    return variables


@click.command("init", cls=SourcesCommand)
@sources_argument("[SOURCE]", most=1)
@click.option("--out", default="contracts", show_default=True, metavar="DIR", help="The folder for generated files.")
@header_option
@click.option(
    "--env",
    multiple=True,
    metavar="NAME[=VALUE]",
    callback=_variables,
    help="A variable that the server's command needs; repeat it for more. The manifest keeps only its name.",
)
@timeout_option
@click.option(
    "--dir",
    "directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project's root, where the manifest goes and where SOURCE's paths start. The default is here.",
)
def command(
    sources: Sources, out: str, headers: dict[str, str], env: dict[str, str], timeout: float, directory: Path | None
) -> None:
    """Adopt an existing server, in any language.

    Writes wirepact.toml and the generated files. From then on, `generate` and `validate` take the server's own
    tools/list as the truth. SOURCE is a JSON file, an http(s) address, `module:name`, `file.py:name`, or
    `-- COMMAND ARGS`. Secrets are replaced by `${VAR}`, and no file is overwritten.
    """
    from wirepact.scaffold.init import adopt
    from wirepact.text import printable

    adoption = adopt(sources[0], root=directory, out=out, headers=headers, env=env, timeout=timeout)
    parts = (_written(adoption), _variables_needed(adoption), _findings(adoption), _in_ci(adoption))
    say("\n\n".join(filter(None, ("\n".join(map(printable, lines)) for lines in parts))))


def _written(adoption: "Adoption") -> Iterator[str]:
    from wirepact.text import counted, shown_path

    manifest = adoption.manifest
    out, index = (shown_path(manifest.root / folder) for folder in (str(manifest.out), ".wirepact"))
    yield f"Adopted {counted(adoption.report.checked, 'tool')}. Read {manifest.file}, and commit it with the"
    yield f"{counted(len(adoption.written), 'generated file')} in {out}/ and {index}/."


def _variables_needed(adoption: "Adoption") -> Iterator[str]:
    if adoption.variables:
        yield "The manifest takes these from the environment. Set them in your shell, and as secrets in CI:"
        yield from (f"  {variable} (in {place})" for variable, place in adoption.variables.items())
        yield "A value that is no secret may be written into the manifest instead."


def _findings(adoption: "Adoption") -> Iterator[str]:
    import json

    from wirepact.printers import summary

    if adoption.report.findings:
        yield f"{summary(adoption.report)} `wirepact validate` lists them."
    if adoption.waivers:
        yield "It fails until the violations are mended in the server, or waived by adding this to the manifest"
        yield "and running `wirepact generate`:"
        yield from ("", "  [check]", "  ignore = [")
        yield from (f"    {json.dumps(waiver, ensure_ascii=False)}," for waiver in adoption.waivers)
        yield "  ]"


def _in_ci(adoption: "Adoption") -> Iterator[str]:
    from shlex import quote

    from wirepact.gates.wheel import is_local
    from wirepact.text import path_in_repository

    requirement = adoption.requirement
    folder = path_in_repository(str(adoption.manifest.root)) or "."
    where = "" if folder == "." else f" --dir {quote(folder)}"
    yield "In CI, check out the full history, make the server ready as it is now, and run:"
    yield ""
    yield f"  pip install {quote(requirement or 'wirepact @ ADDRESS')}"
    yield f"  wirepact validate{where}"
    yield f"  wirepact diff git:origin/main{where}"
    yield ""
    yield "`diff` works once these files are on that branch. After a change to the server, run `wirepact generate`."
    if requirement is None or is_local(requirement):
        yield "Put the address of wirepact's repository after the @: CI cannot reach a path on this machine."
