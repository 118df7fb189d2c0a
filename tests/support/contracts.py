"""A contracts package from a few lines of source, derived in this process."""

import itertools
import json
import sys
import textwrap
from dataclasses import dataclass

import jsonschema
import pytest

from support import write_files
from wirepact.contracts.codec import ContractBreach, load_codecs
from wirepact.contracts.derive import derive_catalog
from wirepact.errors import WirepactError
from wirepact.manifest import load_manifest

# One line, so that the line numbers in a test's source are off by one and no more.
PRELUDE = "from support.contract_names import *\n"
_numbers = itertools.count()


@dataclass
class Tool:
    """One tool, with its codec held to the `jsonschema` package's reading of its schemas."""

    package: object
    derived: object

    def __post_init__(self):
        self.catalog = self.derived.catalog
        self.input = self.catalog.tools[0]["inputSchema"]
        self.output = self.catalog.tools[0].get("outputSchema")
        self.codec = load_codecs(self.package, self.catalog)["t"]

    def eval(self, expression):
        return eval(expression, vars(self.package))

    def decode(self, arguments):
        _validator(self.input).validate(arguments)
        return self.codec.decode(arguments)

    def encode(self, value):
        sent = json.loads(self.codec.encode(self.eval(value) if isinstance(value, str) else value))
        _validator(self.output).validate(sent)
        return sent

    def rejection(self, arguments):
        with pytest.raises(ContractBreach) as caught:
            self.codec.decode(arguments)
        return str(caught.value)

    def breach(self, value):
        with pytest.raises(ContractBreach) as caught:
            self.codec.encode(self.eval(value) if isinstance(value, str) else value)
        return str(caught.value)


def _validator(schema):
    jsonschema.Draft202012Validator.check_schema(schema)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema, format_checker=jsonschema.Draft202012Validator.FORMAT_CHECKER)


class Builder:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, source, *, input=None, output=None, modules=None, head=""):
        name = f"contracts_{next(_numbers)}"
        keys = [f'input = "{input}"' if input else "no_arguments = true", f'output = "{output}"' if output else ""]
        files = {f"{name}/{module}.py": PRELUDE + _body(text) for module, text in (modules or {}).items()}
        files[f"{name}/__init__.py"] = head + PRELUDE + _body(source)
        files["wirepact.toml"] = "\n".join([f'contracts = "{name}"', "[[tools]]", 'name = "t"', *keys])
        derived = derive_catalog(load_manifest(write_files(self.folder / name, files)))
        return Tool(sys.modules[name], derived)

    def field(self, annotation, source="", *, input=True, output=True):
        """A tool whose input and output are both a model with the one field `x`."""
        model = f"{_body(source)}\nclass M(BaseModel):\n    x: {annotation}\n"
        return self(model, input="M" if input else None, output="M" if output else None)

    def refusals(self, *arguments, how=None, **options):
        with pytest.raises(WirepactError) as caught:
            (how or self)(*arguments, **options)
        return caught.value.findings


def _body(text):
    return textwrap.dedent(text).lstrip("\n")
