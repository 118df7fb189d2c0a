"""The command line's reference, from the commands. `python -m wirepact.cli.reference` prints docs/cli.md."""

from inspect import cleandoc

import click

from wirepact.cli import VERBS, main

_INTRODUCTION = """\
# Command line

<!-- Generated: python -m wirepact.cli.reference > docs/cli.md -->

Project verbs find the manifest from any folder inside the project, or take `--dir`. Run them in the project's own
environment. A SOURCE is any of those in [Sources](sources.md). Reports go to stdout, and progress and errors to stderr.

| Exit | Means |
|---|---|
| 0 | Clean, or warnings only |
| 1 | Violations |
| 2 | Could not run |
| 130 | Interrupted |

A closed pipe, as in `wirepact check tools.json | head`, leaves the exit code as it would have been. A failure that
wirepact did not foresee exits with 2; set `WIREPACT_TRACEBACK=1` to get its traceback, for a bug report.

## Shell completion

| Shell | Add to its start-up file |
|---|---|
| bash | `eval "$(_WIREPACT_COMPLETE=bash_source wirepact)"` |
| zsh | `eval "$(_WIREPACT_COMPLETE=zsh_source wirepact)"` |
| fish | `_WIREPACT_COMPLETE=fish_source wirepact \\| source` |"""


def reference_page() -> str:
    """Every verb and option, as Markdown."""
    root = click.Context(main, info_name="wirepact")
    blocks = [_INTRODUCTION]
    for verb in VERBS:
        command = main.get_command(root, verb)
        assert command
        context = click.Context(command, parent=root, info_name=verb)
        usage = " ".join(["wirepact", verb, *command.collect_usage_pieces(context)])
        blocks += [f"## {verb}", f"```text\n{usage}\n```", *map(_paragraph, cleandoc(command.help or "").split("\n\n"))]
        records = filter(
            None, (option.get_help_record(context) for option in command.params if isinstance(option, click.Option))
        )
        rows = [f"| `{name}` | {text} |" for name, text in map(_cells, records)]
        if rows:
            blocks.append("\n".join(["| Option | Does |", "|---|---|", *rows]))
    return "\n\n".join(blocks)


def _paragraph(text: str) -> str:
    """Click marks a paragraph that keeps its lines with a backspace."""
    return f"```text{text[1:]}\n```" if text.startswith("\b") else text


def _cells(record: tuple[str, str]) -> list[str]:
    return [" ".join(cell.split()).replace("|", "\\|") for cell in record]


if __name__ == "__main__":
    print(reference_page())
