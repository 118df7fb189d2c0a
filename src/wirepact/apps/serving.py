"""Offering the bundles as `ui://` resources, through the SDK's Apps extension."""

import logging
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from mcp.server.apps import APP_MIME_TYPE, Apps
from mcp.server.context import ServerRequestContext
from mcp.server.extension import Extension, ResourceProvider
from mcp.server.mcpserver.exceptions import ResourceError
from mcp.server.mcpserver.resources import FunctionResource
from mcp_types import ReadResourceRequestParams, ReadResourceResult, TextResourceContents

from wirepact.apps.bundles import read_bundle
from wirepact.catalog import Catalog
from wirepact.errors import WirepactError

logger = logging.getLogger("wirepact")

_ADDRESS = re.compile(r"(?P<app>.+)/[0-9a-f]+\.html")


def app_extensions(catalog: Catalog, package_folder: Path) -> list[Extension]:
    """What to pass as the server's `extensions`. A bundle is read when a host asks for it."""
    apps = catalog.extras.get("apps")
    return [_BundledApps(apps, package_folder)] if apps else []


class _BundledApps(Apps, ResourceProvider):
    def __init__(self, apps: Mapping[str, Mapping[str, Any]], folder: Path) -> None:
        super().__init__()
        self._by_app: dict[str, FunctionResource] = {}
        for app_id, app in apps.items():
            read = partial(_read, folder, app_id, app["uri"])
            resource = FunctionResource(
                uri=app["uri"], name=app_id, mime_type=APP_MIME_TYPE, meta={"ui": app["ui"]}, fn=read
            )
            self.add_resource(resource)
            self._by_app[app["uri"].rpartition("/")[0]] = resource

    async def read_resource(
        self, ctx: ServerRequestContext[Any, Any], params: ReadResourceRequestParams
    ) -> ReadResourceResult | None:
        """Any address that an App has had gives its present bundle: a host may hold an old list of tools."""
        address = _ADDRESS.fullmatch(params.uri)
        resource = address and self._by_app.get(address["app"])
        if not resource:
            return None
        html = str(await resource.read())
        contents = TextResourceContents(uri=params.uri, mime_type=APP_MIME_TYPE, text=html, _meta=resource.meta)
        return ReadResourceResult(contents=[contents])


def _read(folder: Path, app_id: str, uri: str) -> str:
    try:
        return read_bundle(folder, app_id, uri)
    except WirepactError as error:
        logger.error("%s", error)
        raise ResourceError(str(error)) from None
