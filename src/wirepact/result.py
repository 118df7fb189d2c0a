"""What a handler returns when the value alone is not enough."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Generic

from typing_extensions import TypeVar

if TYPE_CHECKING:
    from mcp.server.mcpserver import Audio, Image
    from mcp.types import ContentBlock

_Output_co = TypeVar("_Output_co", covariant=True, default=Any)


@dataclass(frozen=True)
class Result(Generic[_Output_co]):
    """A tool's value, with text for the model, other blocks, metadata, or the mark of an error."""

    structured: _Output_co | None = None
    """The value, checked against the output schema. None is left out, unless `structured_present`."""
    _: KW_ONLY
    text: str | None = None
    """For the model, in place of an object's JSON. The JSON of any other value follows it."""
    content: Sequence["ContentBlock | Image | Audio"] = ()
    """The SDK's image, audio or resource blocks, sent after the text."""
    structured_present: bool = False
    """Send None as `null`."""
    meta: Mapping[str, Any] | None = None
    """The result's `_meta`."""
    is_error: bool = False
    """The call failed. The model gets the text, or else the value's JSON, and no structured content is sent."""
