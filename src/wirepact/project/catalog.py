"""A project's catalog as its source of truth has it now."""

from dataclasses import replace

from wirepact.catalog import Derived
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
    return replace(derived, catalog=attach_apps(manifest, derived.catalog))
