"""The root-tool contract. `RootToolDef` is its one definition: every point that enforces it reads this type."""

from typing import Annotated, Any, Literal, NotRequired

from typing_extensions import TypedDict

from wirepact.ruledoc import RuleDoc
from wirepact.rules.terms import COMPUTED, Advised, Holds, term_of

BLANK_NAME = RuleDoc(
    id="blank-name",
    summary="The tool's `name` is missing, blank or not a string.",
    why="A tool is called by its name. A strict client refuses the whole list over one tool that has none.",
    fix="Give the tool a name of letters, digits and `_`.",
)
BLANK_DESCRIPTION = RuleDoc(
    id="blank-description",
    summary="The tool's `description` is missing, blank or not a string.",
    why="A model chooses among tools by their descriptions, and some hosts refuse an empty one.",
    fix="Say what the tool does and when to use it.",
)
INPUT_NOT_OBJECT = RuleDoc(
    id="input-not-object",
    summary='The tool has no `inputSchema` with `"type": "object"` at its root.',
    why="MCP requires it in every revision. Claude Code drops the whole server over one tool that lacks it.",
    fix='Give the tool an `inputSchema` of the form {"type": "object", "properties": {...}}.',
)
NO_PROPERTIES = RuleDoc(
    id="no-properties",
    summary="The input schema declares no property.",
    why="It is what a schema generator gives when it fails, and the model is then shown no arguments at all. "
    "A tool that takes none is valid MCP, so the rule is waived for it by name.",
    fix="Declare the arguments under `properties`. If there are none, waive `no-properties:TOOL` under "
    "`[check] ignore` in the manifest, or with `check --ignore`. A `[[tools]]` entry takes `no_arguments = true`.",
)
INVALID_PROPERTY = RuleDoc(
    id="invalid-property",
    summary="A property of the input schema is not a schema object.",
    why="Clients that follow a revision before 2026-07-28 refuse the whole list over it, even when it is `true`.",
    fix='Write the property as an object, such as {"type": "string", "description": "..."}.',
)
UNDESCRIBED_PROPERTY = RuleDoc(
    id="undescribed-property",
    severity="warning",
    summary="A property of the input schema has no `description` of its own.",
    why="The model has only the property's name from which to guess what to send.",
    fix="Describe each argument: its meaning, unit and form.",
)

NonBlankString = Annotated[str, Holds(str.strip, otherwise="is blank", stand_in=COMPUTED)]


class Property(TypedDict, extra_items=Any):  # type: ignore[call-arg]
    """The schema of one argument."""

    description: NotRequired[Annotated[Any, Advised(NonBlankString), UNDESCRIBED_PROPERTY]]


Properties = Annotated[dict[str, Annotated[Property, INVALID_PROPERTY]], Holds(len, otherwise="is empty")]


class RootInputSchema(TypedDict, extra_items=Any):  # type: ignore[call-arg]
    """The schema of a tool's arguments."""

    type: Literal["object"]
    properties: Annotated[Properties, NO_PROPERTIES]


class RootToolDef(TypedDict, extra_items=Any):  # type: ignore[call-arg]
    """A tool that is fit to be served at a root `tools/list`."""

    name: Annotated[NonBlankString, BLANK_NAME]
    description: Annotated[NonBlankString, BLANK_DESCRIPTION]
    inputSchema: Annotated[RootInputSchema, INPUT_NOT_OBJECT]


CONTRACT = term_of(RootToolDef)
