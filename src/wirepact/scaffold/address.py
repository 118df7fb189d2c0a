"""The address that wirepact was installed from. It is on no package index, where its name could be anyone's."""

import json
from importlib import metadata
from pathlib import Path
from urllib.parse import quote, urlsplit, urlunsplit

from wirepact.errors import WirepactError

_NAME = "wirepact"


def requirement() -> str:
    """`wirepact @ ADDRESS`, with no credentials in it."""
    return f"{_NAME} @ {_address()}"


def _address() -> str:
    try:
        recorded = metadata.distribution(_NAME).read_text("direct_url.json")
    except metadata.PackageNotFoundError:
        recorded = None
    if recorded is None:
        return _checkout().as_uri()

    origin = json.loads(recorded)
    parts = urlsplit(origin["url"])
    user, _, host = parts.netloc.rpartition("@")
    # `git` is SSH's usual user; any other may be a token, and so may a query.
    place = parts.netloc if user == "git" else host
    vcs = origin.get("vcs_info")
    if vcs and not place:
        place = "localhost"  # The pip that comes with Python 3.11 refuses `git+file:///`.
    # pip records a repository's path unquoted, and a space would end the address.
    address = urlunsplit((parts.scheme, place, quote(parts.path, safe="/%:@+"), "", ""))
    if vcs:
        address = f"{vcs['vcs']}+{address}@{vcs['commit_id']}"
    return f"{address}#subdirectory={origin['subdirectory']}" if origin.get("subdirectory") else address


def _checkout() -> Path:
    root = Path(__file__).resolve().parents[3]
    if (root / "pyproject.toml").is_file() and (root / "src" / _NAME).is_dir():
        return root
    raise WirepactError.of(
        "unknown-address",
        "wirepact was installed by name, so there is no address for a project to depend on.",
        help="Install it from its repository's address, a checkout or a wheel's path, and run this again.",
    )
