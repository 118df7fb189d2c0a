"""`wirepact call`."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import click

from wirepact.cli.options import dir_option
from wirepact.cli.output import progress, say


@click.command("call")
@click.argument("tool")
@click.argument("arguments", metavar="[JSON]", default="{}")
@click.option("--raw", is_flag=True, help="Print the protocol's whole result, with every block.")
@dir_option
def command(tool: str, arguments: str, raw: bool, directory: Path | None) -> None:
    """Call one tool and print its result.

    JSON is an object of arguments, or - to read it from stdin. The tool's value goes to stdout as JSON; so does its
    text, where it has no value. A tool error goes to stderr, and the exit code is 1.
    """
    from wirepact.manifest import load_manifest
    from wirepact.server.calling import call_project_tool, parse_arguments

    content = sys.stdin.buffer.read() if arguments == "-" else os.fsencode(arguments)
    result = call_project_tool(load_manifest(directory), tool, parse_arguments(content))
    has_value = "structured_content" in result.model_fields_set
    if raw:
        _say_json(result.model_dump(by_alias=True, mode="json", exclude_unset=True))
    else:
        if has_value:
            _say_json(result.structured_content)
        for block in result.content:
            if block.type != "text":
                progress(f"The result has a block of type {block.type}; --raw prints it.")
            elif not has_value:
                _say_text(block.text, err=result.is_error)
    sys.exit(1 if result.is_error else 0)


def _say_json(value: Any) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    # JSON's own escapes keep it valid where the terminal lacks a character, or would act on one.
    is_safe = (sys.stdout.encoding or "").lower() == "utf-8" and text.replace("\n", "").isprintable()
    say(text if is_safe else json.dumps(value, indent=2))


def _say_text(text: str, *, err: bool) -> None:
    from wirepact.text import printable

    say("\n".join(map(printable, text.expandtabs().splitlines())), err=err)
