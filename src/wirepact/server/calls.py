"""One call of a tool: check the arguments, run the handler, check what it returned."""

from collections.abc import Iterable
from inspect import isawaitable
from math import isfinite
from typing import Any

from anyio import CapacityLimiter, to_thread
from mcp import MCPError
from mcp.server.mcpserver.exceptions import ResourceError, ToolError, UnexpectedResourceError, UnexpectedToolError
from mcp.server.mcpserver.server import Settings
from mcp.types import InputRequiredResult

from wirepact.contracts.codec import ContractBreach, ToolCodec
from wirepact.schema.explain import MAX_MISMATCHES, Mismatch
from wirepact.server.handlers import Handler, MakeContext
from wirepact.server.logs import log_crash, logger
from wirepact.server.replies import Reply, dumped, error_reply, reply_for
from wirepact.server.splicing import Outbox
from wirepact.text import printable

MAX_ARGUMENT_DEPTH = 100
MAX_THREADS_PER_TOOL = 256


class ContractTool:
    """A tool of the catalog, with its handler."""

    def __init__(self, definition: dict[str, Any], codec: ToolCodec, handler: Handler, settings: Settings[Any]) -> None:
        self.definition = definition
        self._name: str = definition["name"]
        self._codec = codec
        self._handler = handler
        self._settings = settings
        # Its own, so that a slow tool cannot use up the threads of the others.
        self._threads = CapacityLimiter(MAX_THREADS_PER_TOOL)

    async def call(self, arguments: dict[str, Any], context: MakeContext, outbox: Outbox | None) -> Reply:
        """The result. A failure is one too, since the SDK would log the text of whatever was raised."""
        try:
            try:
                if beyond := _beyond_limits(arguments):
                    return self._refusal([beyond])
                value = self._codec.decode(arguments)
            except ContractBreach as breach:
                return self._refusal(breach.mismatches)
            passed = await self._handler.parameters(value, context)
            if isinstance(passed, InputRequiredResult):
                return dumped(passed)
            if self._handler.is_async:
                returned = self._handler.invoke(passed)
            else:
                returned = await to_thread.run_sync(self._handler.invoke, passed, limiter=self._threads)
            # A plain function may hand back a coroutine too, as a decorator's wrapper does.
            if self._handler.is_async or isawaitable(returned):
                returned = await returned
        except MCPError:
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, ToolError | ResourceError) and not isinstance(error, _SDK_CRASHES):
                return error_reply(str(error))
            log_crash(self._name, error, with_values=self._settings.debug)
            return error_reply(f"Tool {self._name} failed with an internal error.")
        return self._reply(returned, outbox)

    def _reply(self, returned: Any, outbox: Outbox | None) -> Reply:
        try:
            return reply_for(returned, self._codec, outbox)
        except ContractBreach as breach:
            problems = _listed(breach.mismatches)
            logger.error("Tool %r returned a result that breaks its output schema:%s", self._name, problems)
            cause = f"breaks its output schema:{problems}"
        except Exception as error:
            log_crash(self._name, error, with_values=self._settings.debug)
            cause = "cannot be encoded."
        return error_reply(
            f"Tool {self._name} did run, so do not call it again to repeat its effect. "
            f"Its result was withheld because it {cause}"
        )

    def _refusal(self, mismatches: list[Mismatch]) -> Reply:
        logger.debug("Tool %r refused its arguments", self._name)
        more = "\nThere may be more." if len(mismatches) >= MAX_MISMATCHES else ""
        return error_reply(f"Invalid arguments for tool {self._name}, which did not run:{_listed(mismatches)}{more}")


_SDK_CRASHES = (UnexpectedToolError, UnexpectedResourceError)


def _listed(mismatches: Iterable[Mismatch]) -> str:
    return "".join(f"\n- {printable(str(mismatch))}" for mismatch in mismatches)


def _beyond_limits(value: Any, depth: int = 1) -> Mismatch | None:
    """What the transports let through and JSON does not: NaN and infinity. And nesting past the limit."""
    if depth > MAX_ARGUMENT_DEPTH:
        return Mismatch((), f"the arguments nest more than {MAX_ARGUMENT_DEPTH} levels deep")
    for key, member in value.items() if type(value) is dict else enumerate(value):
        kind = type(member)
        if kind is dict or kind is list:
            if found := _beyond_limits(member, depth + 1):
                return Mismatch((key, *found.path), found.message)
        elif kind is float and not isfinite(member):
            return Mismatch((key,), "expected a finite number")
    return None
