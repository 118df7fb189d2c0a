"""The rules of `diff`."""

from wirepact.ruledoc import RuleDoc

_RULES = (
    RuleDoc(
        id="tool-removed",
        summary="A tool is gone.",
        why="Every call of it fails.",
        fix="Keep the old name until its clients have moved, or accept the break by its id.",
    ),
    RuleDoc(
        id="parameter-removed",
        summary="A parameter is no longer declared.",
        why="A call that sends it is refused, or runs without what it asked for.",
        fix="Keep the parameter and mark it deprecated, or accept the break by its id.",
    ),
    RuleDoc(
        id="parameter-required",
        summary="A parameter that callers could leave out must now be sent.",
        why="Their calls are refused.",
        fix="Make it optional, with a default.",
    ),
    RuleDoc(
        id="input-narrowed",
        summary="An input that was accepted no longer is.",
        why="Calls that worked are refused.",
        fix="Go on accepting it, or accept the break by its id.",
    ),
    RuleDoc(
        id="output-schema-removed",
        summary="A tool no longer has an output schema.",
        why="Clients that read its structured result are promised nothing.",
        fix="Declare the output again.",
    ),
    RuleDoc(
        id="output-field-removed",
        summary="A field of the output is no longer promised.",
        why="Clients that read it find nothing, or something else.",
        fix="Go on sending it, or accept the break by its id.",
    ),
    RuleDoc(
        id="output-widened",
        summary="An output may now be something that was not promised.",
        why="Clients refuse the result, or misread it.",
        fix="Put the new value in a new field, or accept the break by its id.",
    ),
    RuleDoc(
        id="hint-weakened",
        summary="A safety hint promises less than it did.",
        why="Hosts approve, repeat and parallelize calls by these hints.",
        fix="State the hint again if it still holds, or make this a new tool.",
    ),
    RuleDoc(
        id="access-narrowed",
        summary="The model or an App can no longer call the tool, or not in the way that it did.",
        why="Those calls fail.",
        fix="Restore `visibility` or `taskSupport`, or accept the break by its id.",
    ),
    RuleDoc(
        id="undecided",
        summary="A change could be proved neither safe nor breaking.",
        why="It may break clients.",
        fix="Review it, and accept it by its id; or state the rule more simply.",
    ),
    RuleDoc(
        id="default-changed",
        severity="warning",
        summary="A default is different, or gone.",
        why="A call that leaves the parameter out may do something else.",
        fix="Restore the default, or tell the tool's users.",
    ),
    RuleDoc(
        id="encoding-changed",
        severity="warning",
        summary="An encoding, a header or a format that no validator checks is different.",
        why="The same value may mean something else.",
        fix="Restore it, or tell the tool's users.",
    ),
    RuleDoc(
        id="app-removed",
        severity="warning",
        summary="A tool no longer has an App.",
        why="Its results are shown as text.",
        fix="Restore the App, or tell the tool's users.",
    ),
    RuleDoc(
        id="unreadable-tool",
        severity="warning",
        summary="An entry has no name, or shares its name with another.",
        why="It cannot be compared.",
        fix="Run `wirepact check` on the catalog.",
    ),
    RuleDoc(
        id="tool-added",
        severity="info",
        summary="There is a new tool.",
        why="It breaks no client.",
        fix="None is needed.",
    ),
    RuleDoc(
        id="field-added",
        severity="info",
        summary="There is a new optional parameter, or a new field in the output.",
        why="It breaks no client.",
        fix="None is needed.",
    ),
    RuleDoc(
        id="safe-change",
        severity="info",
        summary="An input accepts more, or an output or a hint promises more.",
        why="It breaks no client.",
        fix="None is needed.",
    ),
    RuleDoc(
        id="description-changed",
        severity="info",
        summary="A description, a title or other metadata is different.",
        why="A model may use the tool differently.",
        fix="None is needed.",
    ),
    RuleDoc(
        id="unused-accept",
        severity="info",
        summary="An accepted id matches no finding.",
        why="The break was released or undone, or is now a different one.",
        fix="Remove the id.",
    ),
)
RULES = {rule.id: rule for rule in _RULES}
