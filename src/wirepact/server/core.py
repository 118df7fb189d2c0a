"""The server: an SDK `MCPServer` whose tools come from a catalog."""

import gc
import json
import logging
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from mcp import MCPError
from mcp.server.context import HandlerResult, ServerRequestContext
from mcp.server.mcpserver import Context, Extension, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.subscriptions import InMemorySubscriptionBus
from mcp.types import INVALID_PARAMS, CallToolRequestParams, CallToolResult, InputRequiredResult, Tool
from starlette.applications import Starlette
from typing_extensions import TypeVar

from wirepact.catalog import Catalog, Extras
from wirepact.errors import WirepactError
from wirepact.root_tool import assert_root_tools
from wirepact.server.calls import ContractTool
from wirepact.server.lines import MAX_REQUEST_BYTES, LineChannel, ReadBytes, WriteBytes
from wirepact.server.replies import dumped, for_revision, modelled, restore_null
from wirepact.server.splicing import outbox_of, splicing
from wirepact.server.startup import Registration, contract_tools
from wirepact.server.stdio import claim_stdio, release_prints
from wirepact.server.stored import package_folder, stored_catalog

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Lifespan = TypeVar("_Lifespan", default=Any)
_Value = TypeVar("_Value")


class _Refusal(WirepactError, SystemExit):
    """Left uncaught, it ends the program without a traceback."""

    code = 2


class Server(MCPServer[_Lifespan]):
    """Serves the tools of a contracts package, and checks every call against their schemas.

    `options` are the keyword arguments of the SDK's `MCPServer`. `name` and `version` default to the manifest's.
    """

    def __init__(self, contracts: str, **options: Any) -> None:
        if not isinstance(contracts, str):
            raise TypeError('Server takes the name of the contracts package, as in Server("shop.contracts").')
        self.contracts = contracts
        self._handlers: list[Registration] = []
        self._ready: dict[str, ContractTool] | None = None
        self._header_schemas: dict[str, dict[str, Any]] = {}
        self._stored: Catalog | None = None
        extensions: list[Extension] = list(options.pop("extensions", None) or ())
        # `check` says what is wrong. Raising here could stop the very `generate` that would mend it.
        with suppress(WirepactError):
            folder = package_folder(contracts)
            self._stored = stored_catalog(folder)
            if self._stored.extras.get("apps"):
                from wirepact.apps.serving import app_extensions

                extensions += app_extensions(self._stored, folder)
        self._extras = self._stored.extras if self._stored else Extras()
        identity: dict[str, Any] = {"name": self._extras.get("name"), "version": self._extras.get("version", "")}
        middleware = options.pop("middleware", None) or ()
        if options.get("subscriptions") is None:
            options["subscriptions"] = InMemorySubscriptionBus()
        self._bus = InMemorySubscriptionBus() if options["subscriptions"] is False else options["subscriptions"]
        if level := options.get("log_level", "INFO"):
            # Ahead of the SDK, which would take Rich where it is installed, and fold a traceback into a narrow column.
            logging.basicConfig(level=level, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
        super().__init__(**identity | options, extensions=extensions)

        self._sdk_middleware = list(self.middleware)
        self.middleware.extend(middleware)
        if any(extension.middleware_layers() for extension in extensions):
            self.middleware.append(restore_null)  # Being middleware, it gets the layers real values too.
        self._intercepted = any(_is_replaced(e.intercept_tool_call, Extension.intercept_tool_call) for e in extensions)
        self._hook_into_sdk()

    def handler(self, tool: str) -> Callable[[_Function], _Function]:
        """Register a function, sync or async, as the handler of a tool in the catalog."""
        if not isinstance(tool, str):
            raise TypeError('Name the tool, as in @server.handler("greet").')

        def register(function: _Function) -> _Function:
            self._handlers.append((tool, function))
            self._ready = None
            return function

        return register

    def check(self) -> None:
        """Raise WirepactError with every reason why the server must not start. Each way of starting calls this."""
        if self._ready is None:
            tools = contract_tools(self.contracts, self._stored, self._handlers, self._sdk_tools(), self.settings)
            schemas = {name: tool.definition["inputSchema"] for name, tool in tools.items()}
            self._header_schemas = {name: held for name, held in schemas.items() if "x-mcp-header" in json.dumps(held)}
            self._ready = tools

    def add_tool(self, fn: Callable[..., Any], name: str | None = None, *args: Any, **options: Any) -> None:
        """Add a tool in the SDK's own way. It must keep the root-tool contract; the SDK checks its calls."""
        if self._ready is None:
            return super().add_tool(fn, name, *args, **options)
        # The server may be serving, so a bad tool is refused alone.
        name = name or fn.__name__
        if name in self._ready:
            raise WirepactError.of(
                "duplicate-handler", f"The catalog has a tool {name!r}.", help="Choose another name."
            )
        super().add_tool(fn, name, *args, **options)
        try:
            added = [tool for tool in self._sdk_tools() if tool["name"] == name]
            assert_root_tools(added, ignore=self._extras.get("ignore", ()))
        except WirepactError:
            self.remove_tool(name)
            raise
        return None

    async def list_tools(self) -> list[Tool]:
        """The catalog's tools, then those added in the SDK's way."""
        ours = [Tool.model_validate(tool.definition, by_name=False) for tool in self._tools().values()]
        return ours + await super().list_tools()

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[_Lifespan, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """Call a tool. For one of the catalog, a failure is a result with `is_error`, never an exception."""
        if tool := self._tools().get(name):
            return modelled(await tool.call(arguments, lambda: context or self._context(), None))
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError:
            if all(tool.name != name for tool in await super().list_tools()):
                # The protocol asks for an error of its own here, where the SDK gives a tool error.
                raise MCPError(INVALID_PARAMS, f"Unknown tool: {name[:200]}") from None
            raise

    def run(self, transport: Any = "stdio", **options: Any) -> None:
        """Serve until the client or the user stops it. Takes what the SDK's `run` takes.

        This is a program's entry point, so a refusal to start is printed, and the exit code is 2.
        """
        if transport == "stdio":
            claim_stdio()
        # What is imported by now stays for good. Each full collection would walk it all, the first during `check`.
        gc.freeze()
        try:
            self.check()
        except WirepactError as error:
            from wirepact.printers import render_error

            print(render_error(error.findings), file=sys.stderr)
            raise _Refusal(*error.findings) from None
        with suppress(KeyboardInterrupt):
            super().run(transport, **options)

    async def run_stdio_async(self) -> None:
        """Serve over stdin and stdout. Whatever else is printed goes to stderr."""
        wire = claim_stdio()
        self.check()
        with wire.unblocked():
            await self.serve_lines(wire.read, wire.write)

    async def serve_lines(self, read: ReadBytes, write: WriteBytes) -> None:
        """Serve one connection that carries a JSON-RPC message on each line, until `read` gives no bytes."""
        channel = LineChannel(read, write, limit=MAX_REQUEST_BYTES)
        await self._sdk.run(channel, channel, self._sdk.create_initialization_options())

    def streamable_http_app(self, **options: Any) -> Starlette:
        """The ASGI app. Takes what the SDK's takes."""
        self.check()
        app = super().streamable_http_app(**options)
        manager = self.session_manager
        # A stored event is sent again later, so it must hold the real value.
        if manager.event_store is None:
            manager.asgi_app = splicing(manager.asgi_app)  # type: ignore[assignment]
        return app

    def sse_app(self, **options: Any) -> Starlette:
        """The ASGI app of the older SSE transport. Takes what the SDK's takes."""
        self.check()
        return super().sse_app(**options)

    def _tools(self) -> dict[str, ContractTool]:
        self.check()
        assert self._ready is not None
        return self._ready

    def _sdk_tools(self) -> list[dict[str, Any]]:
        tools = _without_waiting(super().list_tools())
        return [tool.model_dump(by_alias=True, mode="json", exclude_none=True) for tool in tools]

    def _context(
        self, request: ServerRequestContext[Any, Any] | None = None, params: CallToolRequestParams | None = None
    ) -> Context[Any, Any]:
        return Context(request_context=request, mcp_server=self, input_params=params, subscriptions=self._bus)

    def _hook_into_sdk(self) -> None:
        sdk = self._sdk = self._lowlevel_server
        sdk_call, sdk_lifespan, sdk_schema = (
            sdk.get_request_handler("tools/call"),
            sdk.lifespan,
            sdk.get_tool_input_schema,
        )
        assert sdk_call and sdk_schema

        async def call(request: ServerRequestContext[Any, Any], params: CallToolRequestParams) -> HandlerResult:
            if (tool := self._tools().get(params.name)) is None:
                return await sdk_call.handler(request, params)
            if self._intercepted or _is_replaced(self.call_tool, _CALL_TOOL):
                result = await sdk_call.handler(request, params)
                if not isinstance(result, CallToolResult | dict):
                    return result
                reply = result if isinstance(result, dict) else dumped(result)
            else:
                # Middleware of the user's must see real values, not an outbox's stand-ins.
                unwatched = all(middleware in self._sdk_middleware for middleware in sdk.middleware)
                outbox = outbox_of(request) if unwatched else None
                reply = await tool.call(params.arguments or {}, lambda: self._context(request, params), outbox)
            return for_revision(reply, tool.definition.get("outputSchema"), request.protocol_version)

        # Whatever starts the server enters its lifespan, the SDK's own in-process client too.
        @asynccontextmanager
        async def lifespan(server: Any) -> AsyncIterator[Any]:
            self.check()
            release_prints()
            async with sdk_lifespan(server) as state:
                yield state

        sdk.add_request_handler("tools/call", CallToolRequestParams, call)
        sdk.lifespan = lifespan
        # The SDK compares the `Mcp-Param-*` headers with the arguments that a schema marks.
        sdk.get_tool_input_schema = lambda name: self._header_schemas.get(name) or sdk_schema(name)


_CALL_TOOL = Server.call_tool


def _is_replaced(method: object, original: object) -> bool:
    """By a subclass, or by a patch of the class or of the one object, as tracing libraries make."""
    return getattr(method, "__func__", None) is not original


def _without_waiting(coroutine: Coroutine[Any, Any, _Value]) -> _Value:
    """The result of a coroutine that never waits, whether or not an event loop is running."""
    try:
        coroutine.send(None)
    except StopIteration as done:
        return done.value  # type: ignore[no-any-return]
    raise RuntimeError("The coroutine waited.")
