from importlib import import_module

import pytest

from support.serving import generated_project
from wirepact import Server


@pytest.fixture(scope="package")
def depot(tmp_path_factory):
    """The root of the project in projects/depot."""
    with generated_project("depot", tmp_path_factory.mktemp("server")) as root:
        yield root


@pytest.fixture(scope="package")
def contracts(depot):
    return import_module("depot.contracts")


@pytest.fixture(scope="package")
def make_server(depot):
    """Makes the project's server, with these handlers in place of its own and with these options."""

    def make(handlers=None, **options):
        server = Server("depot.contracts", log_level=None, **options)
        return import_module("depot.handlers").register(server, **handlers or {})

    return make


@pytest.fixture(scope="package")
def server(make_server):
    return make_server()
