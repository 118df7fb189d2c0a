"""The gate judges messages with the SDK's types. The protocol's own schemas must agree with it."""

import json
import sys
from functools import partial

import jsonschema
import pytest

from support import CORPUS, flawed_server
from support.projects import new_project
from wirepact.apps.bundling import bundle_app
from wirepact.catalog import Catalog
from wirepact.gates.live.plan import Plan
from wirepact.gates.live.probe import visit_server
from wirepact.gates.live.spec import spec_findings
from wirepact.gates.saved_calls import checked_fixtures
from wirepact.manifest import load_manifest
from wirepact.sources import connect

RESULTS = {
    "initialize": "InitializeResult",
    "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
    "resources/list": "ListResourcesResult",
    "resources/read": "ReadResourceResult",
    "prompts/list": "ListPromptsResult",
}


def verdicts(root, command, tools):
    """Whether the gate, and whether the protocol's schema, takes all the replies under each revision."""
    catalog = Catalog(tools)
    plan = Plan.of(catalog, checked_fixtures(root, catalog)[0], is_ours=True)
    for visit in visit_server(partial(connect, command, root=root), plan):
        if (path := CORPUS / "mcp-schema" / f"{visit.audience.revision}.json").exists():
            validator = jsonschema.Draft202012Validator(schema := json.loads(path.read_bytes()))
            replies = [reply for reply in visit.replies if reply.code is None]
            yield (
                all(finding.rule != "invalid-message" for finding in spec_findings([visit])),
                all(validator.evolve(schema=schema["$defs"][RESULTS[r.method]]).is_valid(r.result) for r in replies),
            )


def test_a_new_projects_messages_are_valid(tmp_path):
    root = new_project(tmp_path / "store", "app")
    manifest, folder = load_manifest(root), root / "src/store/contracts"
    bundle_app(manifest, manifest.apps[0], folder)
    tools = json.loads((folder / "tools.json").read_bytes())["tools"]
    assert list(verdicts(root, [sys.executable, "-m", "wirepact", "serve"], tools)) == [(True, True)] * 4


@pytest.mark.parametrize("flaw", ["boolean-as-text", "array-output", "null-title", "no-envelope"])
def test_both_refuse_the_same_messages(tmp_path, flaw):
    found = list(verdicts(tmp_path, [sys.executable, flawed_server.__file__, flaw], flawed_server.TOOLS))
    assert (False, False) in found
    assert all(ours == theirs for ours, theirs in found)
