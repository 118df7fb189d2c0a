"""A project's server, found through its manifest."""

from typing import Any

from wirepact.errors import WirepactError
from wirepact.manifest import Manifest
from wirepact.server.core import Server
from wirepact.usercode import import_user_object


def load_server(manifest: Manifest) -> Server[Any]:
    """The server that the manifest names, fit to start. Raises with every reason why it is not."""

    def refusal(message: str, fix: str) -> WirepactError:
        return WirepactError.of("no-server", message, help=fix, file=manifest.file, line=manifest.line_of("server"))

    if manifest.contracts is None:
        raise refusal("The project adopts a server that wirepact does not run.", "Start that server in its own way.")
    if manifest.server is None:
        raise refusal("The manifest names no server.", 'Add a line such as server = "shop.server:server".')
    server = import_user_object(manifest.server, manifest.root)
    fix = f'Make it with wirepact.Server("{manifest.contracts}").'
    if not isinstance(server, Server):
        raise refusal(f"`{manifest.server}` is of type {type(server).__name__}, not a wirepact Server.", fix)
    if server.contracts != manifest.contracts:
        raise refusal(f"`{manifest.server}` serves `{server.contracts}`, not this project's contracts.", fix)
    server.check()
    return server
