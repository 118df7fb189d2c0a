"""The root-tool contract as a pytest test."""

from collections.abc import Callable, Iterable, Iterator

from wirepact.rules.root import NO_TOOLS, format_findings, report


def root_tools_test(tools: object, *, ignore: Iterable[str] = ()) -> Callable[[], None]:
    """A pytest test that fails when a tool breaks the root-tool contract, or when there is no tool.

    `tools` is a list of definitions, or a function, sync or async, that gives one when the test runs:

        test_root_tools = root_tools_test(server.list_tools)
    """
    # A test may run twice, and an iterator would be empty the second time.
    tools = list(tools) if isinstance(tools, Iterator) else tools

    def test_root_tools() -> None:
        __tracebackhide__ = True
        outcome = report(_resolved(tools), ignore=ignore)
        if not outcome.checked:
            raise AssertionError(str(NO_TOOLS.finding()))
        if outcome.violations:
            raise AssertionError(f"The root-tool contract is broken:\n{format_findings(outcome.violations)}")

    return test_root_tools


def _resolved(tools: object) -> object:
    import asyncio

    given = tools() if callable(tools) else tools
    return asyncio.run(given) if asyncio.iscoroutine(given) else given
