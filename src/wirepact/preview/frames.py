"""An App's document, and the policy under which it runs."""

import base64
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mcp.server.apps import APP_MIME_TYPE

from wirepact.errors import WirepactError

# A server's text goes into a header here, where a space, a quote or a semicolon would start something else.
_SOURCE = re.compile(r"[\w*.:/%~\[\]-]+", re.ASCII)
_DOCTYPE = re.compile(r"\ufeff?(?>\s|<!--.*?-->)*<!doctype[^>]*>", re.IGNORECASE | re.DOTALL)
_KEPT_FRAMES = 8

# Puts what would be seen only in the browser's console into the page's log of messages. A blocked `eval` is only a
# warning: libraries try it to learn whether they may, the bridge's own among them.
_REPORTER = """<script>{
  const report = (data, level = "error") =>
    parent.postMessage({ jsonrpc: "2.0", method: "notifications/message", params: { level, data } }, "*");
  addEventListener("error", (event) => report(event.message));
  addEventListener("unhandledrejection", (event) => report(String(event.reason)));
  addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
    report(`${violatedDirective} blocked ${blockedURI}`, blockedURI === "eval" ? "warning" : "error"));
}</script>"""


@dataclass(frozen=True, slots=True)
class Frame:
    """One App, ready to load."""

    html: str
    meta: Mapping[str, Any]
    """The resource's `_meta.ui`."""

    @property
    def policy(self) -> str:
        """What the App declared and no more. `'self'` is left out, since that would be the address of `dev`."""
        csp = _table(self.meta, "csp")

        def allowed(key: str, *always: str) -> str:
            declared = csp[key] if isinstance(csp.get(key), list) else []
            sources = (source for source in declared if isinstance(source, str) and _SOURCE.fullmatch(source))
            return " ".join([*always, *sources]) or "'none'"

        inline, embedded = allowed("resourceDomains", "'unsafe-inline'"), allowed("resourceDomains", "data:")
        directives = {
            "default-src": "'none'",
            "script-src": inline,
            "style-src": inline,
            "img-src": embedded,
            "media-src": embedded,
            "font-src": allowed("resourceDomains"),
            "connect-src": allowed("connectDomains"),
            "frame-src": allowed("frameDomains"),
            "base-uri": allowed("baseUriDomains"),
            "form-action": "'none'",
            "sandbox": "allow-scripts allow-forms",
        }
        return "; ".join(f"{name} {value}" for name, value in directives.items())


def frame_of(resource: Mapping[str, Any], listed_meta: Mapping[str, Any] | None = None) -> Frame:
    """The App in the result of `resources/read`. Its own `_meta.ui` comes before that in `resources/list`."""
    [contents] = resource["contents"][:1] or [{}]
    try:
        html = contents["text"] if "text" in contents else base64.b64decode(contents["blob"]).decode()
    except (KeyError, ValueError):
        raise WirepactError.of("no-app", "The App's resource holds no HTML.", help="Send it as `text`.") from None
    if contents.get("mimeType") != APP_MIME_TYPE:
        message = f"The App's resource has the type {contents.get('mimeType')!r}, which a host does not show."
        raise WirepactError.of("no-app", message, help=f"Give it the type `{APP_MIME_TYPE}`.")
    doctype = _DOCTYPE.match(html)
    start = doctype.end() if doctype else 0
    meta = {**(listed_meta or {}), **_table(contents, "_meta")}
    return Frame(html[:start] + _REPORTER + html[start:], _table(meta, "ui"))


class Frames:
    """Frames that are about to load. An App can read its own address, so each has one that opens nothing else."""

    def __init__(self) -> None:
        self._waiting: dict[str, Frame] = {}

    def offer(self, frame: Frame) -> str:
        """The key under which it can be taken, once."""
        key = secrets.token_urlsafe()
        self._waiting = dict([*self._waiting.items(), (key, frame)][-_KEPT_FRAMES:])
        return key

    def take(self, key: str) -> Frame | None:
        return self._waiting.pop(key, None)


def _table(holder: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    value = holder.get(key)
    return value if isinstance(value, dict) else {}
