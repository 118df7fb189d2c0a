"""A project's catalog as its source of truth has it now."""

import sys
from dataclasses import replace

from wirepact.catalog import Derived
from wirepact.errors import WirepactError
from wirepact.manifest import Manifest

__all__ = ["Derived", "current"]


def current(manifest: Manifest) -> Derived:
    """Derived from the contracts package or, for an adopted server, read from the server."""
    if manifest.out is not None:
        from wirepact.sources import read_adopted

        return Derived(read_adopted(manifest), manifest.root / manifest.out)

    from wirepact.apps import attach_apps
    from wirepact.contracts.derive import derive_catalog

    derived = derive_catalog(manifest)
    _refuse_lone_module(manifest)
    return replace(derived, catalog=attach_apps(manifest, derived.catalog))


def _refuse_lone_module(manifest: Manifest) -> None:
    """The generated files go inside the package: the server, the wheel and `git:REF` all look for them there."""
    name = str(manifest.contracts)
    if not hasattr(sys.modules[name], "__path__"):
        last = name.rpartition(".")[2]
        raise WirepactError.of(
            "invalid-manifest",
            f"`{name}` is a single module, so it has no folder for the generated files.",
            help=f"Move {last}.py to {last}/__init__.py.",
            file=manifest.file,
            line=manifest.line_of("contracts"),
        )
