"""One call of a tool: check the arguments, run the handler, check what it returned."""

from asyncio import CancelledError, current_task
from collections.abc import Awaitable, Callable, Iterable
from inspect import isawaitable
from math import isfinite
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import checkpoint_if_cancelled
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

_SDK_CRASHES = (UnexpectedToolError, UnexpectedResourceError)
_Value = TypeVar("_Value")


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
        """The result. A failure is one too: the SDK would log its text, and stop serving if it is no `Exception`."""
        try:
            return await self._run(arguments, context, outbox)
        except BaseException as raised:
            if not isinstance(raised, Exception) and await _is_interruption(raised):
                raise
            error = ungrouped(raised)
            if isinstance(error, MCPError):
                raise error from None
            if isinstance(error, ToolError | ResourceError) and not isinstance(error, _SDK_CRASHES):
                return error_reply(str(error))
            log_crash(self._name, error, with_values=self._settings.debug)
            return error_reply(f"Tool {self._name} failed with an internal error.")

    async def _run(self, arguments: dict[str, Any], context: MakeContext, outbox: Outbox | None) -> Reply:
        if self._handler.has_resolvers:
            value = await self._where_handled(lambda: self._decoded(arguments))
            resolved = await self._handler.resolve(value, context)
            if isinstance(resolved, InputRequiredResult):
                return dumped(resolved)
            outcome = await self._where_handled(lambda: self._invoke(value, context, resolved, outbox))
        else:
            outcome = await self._where_handled(lambda: self._invoke(self._decoded(arguments), context, {}, outbox))
        return outcome if isinstance(outcome, dict) else self._reply(await outcome, outbox)

    async def _where_handled(self, step: Callable[[], _Value]) -> _Value:
        """Validators, generators and computed fields are the user's code too, and share a sync handler's thread."""
        return step() if self._handler.is_async else await to_thread.run_sync(step, limiter=self._threads)

    def _decoded(self, arguments: dict[str, Any]) -> Any:
        if beyond := _beyond_limits(arguments):
            raise self._refusal([beyond])
        try:
            return self._codec.decode(arguments)
        except ContractBreach as breach:
            raise self._refusal(breach.mismatches) from None

    def _invoke(
        self, value: Any, context: MakeContext, resolved: dict[str, Any], outbox: Outbox | None
    ) -> Reply | Awaitable[Any]:
        returned = self._handler.invoke(value, context, resolved)
        # A plain function may hand back a coroutine too, as a decorator's wrapper does.
        return returned if isawaitable(returned) else self._reply(returned, outbox)

    def _reply(self, returned: Any, outbox: Outbox | None) -> Reply:
        try:
            return reply_for(returned, self._codec, outbox)
        except (ToolError, MCPError):  # From the body of a generator, which runs only now.
            raise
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

    def _refusal(self, mismatches: list[Mismatch]) -> ToolError:
        logger.debug("Tool %r refused its arguments", self._name)
        more = "\nThere may be more." if len(mismatches) >= MAX_MISMATCHES else ""
        return ToolError(f"Invalid arguments for tool {self._name}, which did not run:{_listed(mismatches)}{more}")


def ungrouped(error: BaseException) -> BaseException:
    """The one exception that task groups have wrapped; or the group, where there are several."""
    while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
        error = error.exceptions[0]
    return error


async def _is_interruption(error: BaseException) -> bool:
    if isinstance(error, KeyboardInterrupt | GeneratorExit):
        return True
    await checkpoint_if_cancelled()
    # Awaiting a task that something else cancelled raises this too, and is a failure like any other.
    return isinstance(error, CancelledError) and (task := current_task()) is not None and task.cancelling() > 0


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
