"""For random contracts and values, the codec, the schemas and the TypeScript all agree."""

import json
import os
import random
import sys
from typing import Any, NamedTuple

import pytest
from jsonschema import Draft202012Validator

from support import write_files
from support.random_contracts import NO_WRONG_VALUE, Contracts, Value
from support.typescript import assignment, compile_statements
from wirepact.contracts.codec import ContractBreach, ToolCodec, load_codecs
from wirepact.gates.validate import validate
from wirepact.manifest import load_manifest
from wirepact.project.catalog import current
from wirepact.project.generate import generate

SEEDS = [int(seed) for seed in os.environ.get("WIREPACT_SEED", "2,4").split(",")]
TOOLS = 120
VALUES_PER_TOOL = 4


class Case(NamedTuple):
    """One tool. One in three has no input, and an output of any kind; the others echo a record."""

    name: str
    hint: str
    values: list[Value]
    wrong: list[Any]
    definition: dict[str, Any]
    codec: ToolCodec

    @property
    def echoes(self):
        return self.name.startswith("echo")

    def is_valid(self, side, value):
        formats = Draft202012Validator.FORMAT_CHECKER
        return Draft202012Validator(self.definition[f"{side}Schema"], format_checker=formats).is_valid(value)

    def assignment(self, side, value):
        return assignment(value, f'Tools["{self.name}"]["{side}"]')


class Project(NamedTuple):
    manifest: Any
    namespace: dict[str, Any]
    cases: list[Case]


@pytest.fixture(scope="module", params=SEEDS)
def project(request, tmp_path_factory):
    contracts, package = Contracts(random.Random(request.param)), f"random_contracts_{request.param}"
    types = {f"echo{n}": contracts.record(3) for n in range(TOOLS * 2 // 3)}
    types |= {f"give{n}": contracts.any_type(3) for n in range(TOOLS // 3)}
    source, manifest = contracts.source, f'name = "random"\ncontracts = "{package}"\n'
    for name, type in types.items():
        source += f"{name.title()} = {type.hint}\n"
        input = f'input = "{name.title()}"' if name.startswith("echo") else "no_arguments = true"
        manifest += f'[[tools]]\nname = "{name}"\ndescription = "Random."\n{input}\noutput = "{name.title()}"\n'
    source += f"__all__ = {[name.title() for name in types]}\n"
    root = write_files(tmp_path_factory.mktemp("random"), {"wirepact.toml": manifest, f"{package}/__init__.py": source})

    loaded = load_manifest(root)
    derived = current(loaded)
    generate(loaded, derived)
    codecs = load_codecs(sys.modules[package], derived.catalog)
    definitions = {tool["name"]: tool for tool in derived.catalog.tools}
    cases = []
    for name, type in types.items():
        values = [type.value() for _ in range(VALUES_PER_TOOL)]
        wrong = [each for _ in values if (each := contracts.wrong(type)) is not NO_WRONG_VALUE]
        cases.append(Case(name, type.hint, values, wrong, definitions[name], codecs[name]))
    return Project(loaded, vars(sys.modules[package]), cases)


def each_value(project, *, echoed=False):
    return [(case, value) for case in project.cases for value in case.values if case.echoes or not echoed]


def canonical(value):
    """Equal when JSON says so: `true` is not 1, and 1 is 1.0."""
    return json.dumps(json.loads(json.dumps(value), parse_int=float), sort_keys=True)


def test_the_project_validates(project):
    assert [str(each) for each in validate(project.manifest).findings if each.severity == "violation"] == []


def test_values_are_sent_as_designed_and_pass_their_schema(project):
    for case, value in each_value(project):
        sent = json.loads(case.codec.encode(eval(value.source, project.namespace)))
        assert canonical(sent) == canonical(value.sent), (case.hint, value.source)
        assert case.is_valid("output", sent), (case.hint, sent)


def test_a_dict_in_place_of_a_record_is_sent_alike(project):
    for case, value in each_value(project, echoed=True):
        record = eval(value.source, project.namespace)
        sent = json.loads(case.codec.encode(record if isinstance(record, dict) else dict(vars(record))))
        assert canonical(sent) == canonical(value.sent), (case.hint, value.source)


def test_arguments_pass_their_schema_and_decode_to_the_value(project):
    for case, value in each_value(project, echoed=True):
        assert case.is_valid("input", value.accepted), (case.hint, value.accepted)
        decoded = case.codec.decode(value.accepted)
        assert decoded == eval(value.source, project.namespace), (case.hint, value.accepted)
        assert canonical(json.loads(case.codec.encode(decoded))) == canonical(value.sent), (case.hint, value.source)


def test_wrong_values_fail_their_schema(project):
    assert sum(len(case.wrong) for case in project.cases) > 3 * TOOLS
    for case in project.cases:
        for wrong in case.wrong:
            assert not case.is_valid("output", wrong), (case.hint, wrong)
            if case.echoes and isinstance(wrong, dict) and not case.is_valid("input", wrong):
                with pytest.raises(ContractBreach):
                    case.codec.decode(wrong)


def test_values_compile_and_wrong_ones_do_not(project, tmp_path):
    right = [case.assignment("output", value.sent) for case, value in each_value(project)]
    right += [case.assignment("input", value.accepted) for case, value in each_value(project, echoed=True)]
    wrong = [case.assignment("output", value) for case in project.cases for value in case.wrong]
    [typescript] = project.manifest.root.glob("*/contracts.ts")

    failures = compile_statements(tmp_path, {"": (typescript.read_text(encoding="utf-8"), right + wrong)})

    assert [failures["", statement] for statement in right if ("", statement) in failures] == []
    assert [statement for statement in wrong if ("", statement) not in failures] == []
