"""The ownership index: each generated path, with the digest of what was written there."""

from collections.abc import Mapping
from hashlib import sha256

from wirepact.catalog import MARKER
from wirepact.errors import WirepactError
from wirepact.jsontext import dump_json, parse_json

INDEX_PATH = ".wirepact/generated-artifacts.json"
FORMAT = 1


def with_lf(content: bytes) -> bytes:
    """Undo what a checkout on Windows does to line ends: the one difference that comparisons and digests ignore."""
    return content.replace(b"\r\n", b"\n") if b"\r" in content else content


def is_same(found: bytes | None, expected: bytes) -> bool:
    """Whether a file, which may be missing, holds what it should."""
    return found is not None and (found == expected or with_lf(found) == with_lf(expected))


def digest(content: bytes) -> str:
    """What the index records of a file."""
    return sha256(with_lf(content)).hexdigest()


def digests_of(files: Mapping[str, bytes]) -> dict[str, str]:
    """What the index records of each file."""
    return {path: digest(content) for path, content in files.items()}


def render_index(digests: Mapping[str, str]) -> bytes:
    """The only content that an index of these files may have."""
    records = [{"path": path, "sha256": digests[path]} for path in sorted(digests)]
    return dump_json({"$comment": MARKER, "format": FORMAT, "files": records})


def parse_index(content: bytes, origin: str) -> dict[str, str] | None:
    """The digests by path, or None when the content is not exactly what `render_index` writes."""
    try:
        document = parse_json(content, origin)
    except WirepactError:
        return None
    match document:
        case {"format": int(later)} if later > FORMAT:
            raise WirepactError.of(
                "unreadable-index",
                f"The index has format {later}, from a later wirepact.",
                help="Upgrade wirepact. Or delete the index, and run `wirepact generate`.",
                file=origin,
            )
        case {"files": list(records)} if all(map(_is_record, records)):
            digests = {record["path"]: record["sha256"] for record in records}
            return digests if is_same(content, render_index(digests)) else None
    return None


def _is_record(record: object) -> bool:
    return isinstance(record, dict) and isinstance(record.get("path"), str) and isinstance(record.get("sha256"), str)
