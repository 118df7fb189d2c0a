"""A handler's signature: read once, checked against the tool's types, and filled on each call."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from inspect import Parameter, Signature
from types import ModuleType
from typing import Any, get_args

from mcp.server.mcpserver import Context, Resolve
from mcp.server.mcpserver.exceptions import InvalidSignature
from mcp.server.mcpserver.resolve import (
    build_resolver_plans,
    find_resolved_parameters,
    resolve_arguments,
    returns_input_required,
)
from mcp.types import InputRequiredResult

from wirepact.contracts.codec import ABSENT, ToolCodec
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.result import Result
from wirepact.server.annotations import arms_of, fits, returns_only, type_name
from wirepact.text import shown_path

MakeContext = Callable[[], Context[Any, Any]]
"""Called only for a handler that needs a context."""

_RULE = "handler-signature"
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def about_handler(function: Callable[..., Any], rule: str, tool: str, message: str, fix: str) -> Finding:
    """A finding at the handler's own line."""
    code = getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)
    file, line = (shown_path(code.co_filename), code.co_firstlineno) if code else (None, None)
    return Finding(rule=rule, tool=tool, message=message, help=fix, file=file, line=line)


class Handler:
    """A function that suits its tool. Making one raises with every way in which it does not."""

    def __init__(self, tool: str, function: Callable[..., Any], codec: ToolCodec, package: ModuleType) -> None:
        self.function = function
        self.is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        try:
            self._read(_signature(function, package), codec)
            problems = list(self._disagreements(codec, package))
        except InvalidSignature as error:
            problems = [(f"{error}.", "Mend the handler's signature.")]
        if problems:
            raise WirepactError(*(about_handler(function, _RULE, tool, *problem) for problem in problems))

    async def resolve(self, value: Any, make_context: MakeContext) -> dict[str, Any] | InputRequiredResult:
        """What the resolvers give, by parameter; or the questions that the client must answer first."""
        read = value.get if isinstance(value, Mapping) else lambda name: getattr(value, name)
        by_name = {name: read(name) for name in self._fields} | ({self._input.name: value} if self._input else {})
        return await resolve_arguments(self._resolved, self._plans, by_name, make_context())

    def invoke(self, value: Any, make_context: MakeContext, resolved: dict[str, Any]) -> Any:
        passed = resolved | {name: make_context() for name in self._contexts}
        if self._input:
            passed[self._input.name] = value
        positional = [passed.pop(name) for name in self._positional]
        return self.function(*positional, **passed)

    def _read(self, signature: Signature, codec: ToolCodec) -> None:
        self._signature = signature
        parameters = [p for p in signature.parameters.values() if p.kind not in _VARIADIC]
        self.has_resolvers = any(
            isinstance(m, Resolve) for p in parameters for m in getattr(p.annotation, "__metadata__", ())
        )
        self._resolved = find_resolved_parameters(_evaluated(signature)) if self.has_resolvers else {}
        self._contexts = [p.name for p in parameters if _is_context(p.annotation)]
        others = [p for p in parameters if p.name not in self._resolved and p.name not in self._contexts]
        self._input = others.pop(0) if others and codec.input_type is not ABSENT else None
        self._unfilled = [p.name for p in others if p.default is Parameter.empty]
        self._positional = [p.name for p in parameters if p.kind is Parameter.POSITIONAL_ONLY and p not in others]
        if self._resolved:
            if returns_input_required(_evaluated(signature)):
                raise InvalidSignature("A handler with Resolve(...) parameters cannot return InputRequiredResult too")
            # A resolver takes the whole input under the handler's name for it, or any field by its own name.
            self._fields = _field_names(codec.input_type) if self._input else []
            names = {*self._fields, self._input.name} if self._input else set()
            self._plans = build_resolver_plans(self._resolved, names)

    def _disagreements(self, codec: ToolCodec, package: ModuleType) -> Iterator[tuple[str, str]]:
        takes = codec.input_type
        if takes is not ABSENT and self._input is None:
            yield "The handler has no parameter for the tool's input.", f"Add `args: {type_name(takes)}`."
        elif self._input and not fits(takes, given := _or_any(self._input.annotation)):
            yield _mismatch("takes", given, "input", takes)
        for name in self._unfilled:
            has = "has no arguments" if takes is ABSENT else f"has all its arguments in one {type_name(takes)}"
            yield (
                f"Nothing fills the handler's parameter `{name}`: the tool {has}.",
                "Remove it, or annotate it as the SDK's Context or with Resolve(...).",
            )
        returns = _or_any(self._signature.return_annotation)
        if codec.output_type is ABSENT:
            if held := _contract_type_in(returns, package):
                yield (
                    f"The handler returns {type_name(returns)}, but the manifest gives the tool no output to check.",
                    f'Add an output to the tool, such as output = "{held}", and run `wirepact generate`.',
                )
        elif not returns_only(returns, codec.output_type):
            yield _mismatch("returns", returns, "output", codec.output_type)


def _mismatch(verb: str, given: Any, side: str, declared: Any) -> tuple[str, str]:
    return (
        f"The handler {verb} {type_name(given)}, but the manifest's {side} is {type_name(declared)}.",
        f"Annotate it with the contracts package's {type_name(declared)}, or change `{side}` in the manifest.",
    )


def _contract_type_in(annotation: Any, package: ModuleType) -> str | None:
    """The name of a type in the annotation that the project itself defines and the contracts package has."""
    name, home = getattr(annotation, "__name__", ""), str(getattr(annotation, "__module__", ""))
    if getattr(package, name, None) is annotation and home.partition(".")[0] == package.__name__.partition(".")[0]:
        return name
    return next(filter(None, (_contract_type_in(inner, package) for inner in get_args(annotation))), None)


def _signature(function: Callable[..., Any], package: ModuleType) -> Signature:
    """With its annotations evaluated. Names imported only for a type checker are looked for in the contracts."""
    known = {"Context": Context, "Result": Result, "InputRequiredResult": InputRequiredResult, **vars(package)}
    supplied: dict[str, Any] = {}
    while True:
        try:
            return inspect.signature(function, eval_str=True, locals=supplied)
        except Exception as error:
            name = error.name if isinstance(error, NameError) else None
            if name not in known or name in supplied:
                raise InvalidSignature(f"The handler's annotations cannot be read: {error}") from None
            supplied[name] = known[name]


def _evaluated(signature: Signature) -> Callable[..., Any]:
    """A function with this signature, so that the SDK need not evaluate the annotations again."""

    def handler() -> None: ...

    hints = {name: _or_any(parameter.annotation) for name, parameter in signature.parameters.items()}
    handler.__annotations__ = hints | {"return": _or_any(signature.return_annotation)}
    handler.__dict__["__signature__"] = signature
    return handler


def _or_any(annotation: Any) -> Any:
    return Any if annotation is Parameter.empty else annotation


def _is_context(annotation: Any) -> bool:
    return any(isinstance(arm, type) and issubclass(arm, Context) for arm in arms_of(annotation))


def _field_names(input_type: Any) -> list[str]:
    [holder, *_] = arms_of(input_type)
    tables = (getattr(holder, name, None) for name in ("model_fields", "__dataclass_fields__", "__annotations__"))
    return list(next((table for table in tables if table is not None), ()))
