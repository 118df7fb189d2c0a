"""`module:name` or `file.py:name`: a server or a list of definitions in Python.

It is imported by a process of its own, `python_host`. So an import that hangs can be ended, two versions of a module
can be compared, and a second reading sees the code as it is by then.
"""

import json
import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from wirepact.catalog import Catalog
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.sources.document import catalog_in
from wirepact.sources.request import Request, unreadable
from wirepact.sources.secrecy import Mask
from wirepact.text import shown_path

if TYPE_CHECKING:
    from wirepact.sources.client import Link

_DOTTED = r"(?!\d)\w+(?:\.(?!\d)\w+)*"
_REFERENCE = re.compile(rf"(?:{_DOTTED}|.+\.py):{_DOTTED}(?<!\.json)")
_HOST = (sys.executable, "-P", "-m", "wirepact.sources.python_host")


def claims(request: Request) -> bool:
    return bool(_REFERENCE.fullmatch(request.text))


def read(request: Request) -> Catalog:
    from wirepact.sources.blocking import run_blocking

    answer = json.loads(run_blocking(lambda: _hosts_answer(request)))
    mask = Mask(request)
    if "findings" in answer:
        raise WirepactError(*(_finding_here(fields, request, mask) for fields in answer["findings"]))
    return catalog_in(mask.in_definitions(answer["document"]), request.origin)


def links(request: Request) -> "Iterable[Link]":
    from wirepact.sources.stdio import stdio_links

    return stdio_links([*_HOST, "serve", request.text], request)


async def _hosts_answer(request: Request) -> bytes:
    import anyio
    from anyio.streams.buffered import BufferedByteReceiveStream

    from wirepact.sources.process import Child

    child = Child([*_HOST, "list", request.text], request)
    with anyio.move_on_after(request.timeout) as scope:
        async with child.running():
            try:
                return await BufferedByteReceiveStream(child.stdout).receive_until(b"\n", sys.maxsize)
            except anyio.IncompleteRead:
                pass
    cause = f"gave no tools within {request.timeout:g} s" if scope.cancelled_caught else child.ending()
    raise unreadable(
        f"The Python process that imports it {cause}.{child.last_words()}",
        'Start the server only under `if __name__ == "__main__":`. If the code is only slow, raise --timeout.',
        file=request.origin,
    )


def _finding_here(fields: dict[str, Any], request: Request, mask: Mask) -> Finding:
    """The host shows a path from its own folder, and we from ours."""
    file = fields["file"]
    return Finding(
        rule=fields["rule"],
        tool=fields["tool"],
        path=tuple(fields["path"]) if fields["path"] else None,
        message=mask.in_text(fields["message"]),
        help=fields["help"],
        file=shown_path(request.root / file) if file and file != request.text else request.origin,
        line=fields["line"],
    )
