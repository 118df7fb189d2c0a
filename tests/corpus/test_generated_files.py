import json
import shutil

import pytest

from support import CORPUS
from wirepact.artifacts import drift
from wirepact.manifest import load_manifest
from wirepact.project.catalog import current
from wirepact.project.generate import generate, generated_files
from wirepact.schema.bounds import bounds_breach
from wirepact.schema.validator import validator_for


def test_every_real_server_generates_over_the_one_before(tmp_path):
    servers = sorted((CORPUS / "tools").glob("*.json"))
    assert len(servers) == 70
    (tmp_path / "wirepact.toml").write_text('source = "server.json"\nout = "out"')
    manifest = load_manifest(tmp_path)
    for server in servers:
        shutil.copyfile(server, tmp_path / "server.json")
        assert generate(manifest).kept == []
        files = generated_files(manifest, current(manifest))
        assert drift(tmp_path, files) == []
        assert {f"out/{path.name}" for path in (tmp_path / "out").iterdir()} == files.keys()


def test_the_bounds_refuse_only_those_of_the_suites_schemas_that_need_another_document():
    suite = (CORPUS / "json-schema-suite").rglob("*.json")
    schemas = [case["schema"] for file in suite for case in json.loads(file.read_bytes())]
    assert len(schemas) > 300
    for schema in schemas:
        if (breach := bounds_breach(schema)) is None:
            validator_for(schema)
        # The validator carries the meta-schemas with it.
        elif "https://json-schema.org/" not in breach.message:
            with pytest.raises(ValueError, match=r"(?i)resource|retriev"):
                validator_for(schema)
