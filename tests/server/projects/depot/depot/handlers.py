from __future__ import annotations

import os
import subprocess
import sys
from datetime import datetime
from typing import Annotated

from mcp.server.mcpserver import Context, Elicit, Image, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import TextContent
from pydantic import BaseModel

from depot.contracts import Case, Count, Even, Order, Parcel, Reading, Rule, Word
from wirepact import Result

AWKWARD = 'é "q" \\ \n \u2028 \x85 \U0001f600'


class Insured(Parcel):
    policy: str = "s3cret"


class Answer(BaseModel):
    sure: bool


def mutated():
    parcel = Parcel(ref="a")
    parcel.weight = "s3cret"
    return parcel


def fail(error):
    raise error


def no_ledger():
    raise OSError("cannot open /srv/ledger")


def noisy():
    print("stray in a handler")
    os.write(1, b"stray bytes\n")
    subprocess.run([sys.executable, "-S", "-c", "print('stray child', open(0).read())"], check=True)
    return "quiet"


CASES = {
    "parcel": {
        "plain": lambda: Parcel(ref=AWKWARD, weight=2),
        "dict": lambda: {"ref": "a", "weight": 1},
        "subclass": lambda: Insured(ref="a"),
        "text": lambda: Result(Parcel(ref="a"), text="One parcel."),
        "image": lambda: Result(Parcel(ref="a"), content=[Image(data=b"png", format="png")], meta={"depot/page": 1}),
        "absent": lambda: Result(None),
        "error_text": lambda: Result(Parcel(ref="a"), text="Lost.", is_error=True),
        "error_value": lambda: Result({"code": 7}, is_error=True),
        "tool_error": lambda: fail(ToolError("No parcel " + "s3cret".upper())),
        "wrong_dict": lambda: {"weight": "s3cret"},
        "mutated": mutated,
        "unvalidated": lambda: Parcel.model_construct(ref="s3cret", weight=-1),
        "none": lambda: None,
        "bad_meta": lambda: Result(Parcel(ref="a"), meta={"s3cret": object()}),
        "bad_block": lambda: Result(Parcel(ref="a"), content=["s3cret"]),
        "bad_text": lambda: Result(Parcel(ref="a"), text="\ud800"),
        "grouped": lambda: fail(ExceptionGroup("tasks", [ToolError("Lost.")])),
        "lazy": lambda: (fail(ToolError("Lost.")) for _ in "a"),
        "crash": lambda: {}["s3cret".upper()],
        "ledger": no_ledger,
        "exit": sys.exit,
        "panic": lambda: fail(BaseException()),
        "misbuilt": lambda: Parcel(weight="s3cret".upper()),
    },
    "reading": {
        "plain": Reading,
        "nan": lambda: Reading(level=float("nan")),
        "optional_nan": lambda: Reading(spare=float("nan")),
        "naive": lambda: Reading(at=datetime(2030, 1, 1)),
        "key": lambda: Reading.model_construct(scores={"s3cret": "x"}),
    },
    "tags": {"plain": lambda: ["a"], "empty": list, "text": lambda: Result(["a"], text="One tag.")},
    "count": {"zero": int},
    "flag": {"false": bool},
    "word": {"empty": str, "noisy": noisy, "large": lambda: AWKWARD * 10_000},
    "maybe": {
        "none": lambda: None,
        "present": lambda: Result(None, structured_present=True),
        "some": lambda: Parcel(ref="a"),
    },
    "stock": {"empty": dict},
    "loose": {
        "object": lambda: {"a": None},
        "list": lambda: [1],
        "prose": lambda: AWKWARD,
        "none": lambda: None,
        "image": lambda: Image(data=b"png", format="png"),
        "blocks": lambda: ["a", TextContent(text="b"), Image(data=b"png", format="png")],
        "words": lambda: ["a", "b"],
    },
}


def ask(ref: str) -> Elicit[Answer]:
    return Elicit(f"Send {ref}?", Answer)


def register(server, **replacements):
    """Give every tool its handler, or the one named after it."""

    def by_case(results):
        def handler(args: Case):
            return results[args.case]()

        return handler

    async def order(args: Order) -> Order:
        return args

    async def even(args: Even) -> Result[Count]:
        return Result(args.number)

    async def rule(args: Rule) -> Rule:
        return args

    async def confirm(args: Parcel, answer: Annotated[Answer, Resolve(ask)], ctx: Context) -> Word:
        await ctx.report_progress(1, 2)
        await ctx.report_progress(2, 2)
        return f"{args.ref}: {answer.sure}"

    def ping() -> Word:
        return "pong"

    handlers = {name: by_case(results) for name, results in CASES.items()}
    handlers |= {handler.__name__: handler for handler in (order, even, rule, confirm, ping)}
    for name, handler in (handlers | replacements).items():
        if handler:
            server.handler(name)(handler)
    return server
