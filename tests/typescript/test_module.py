"""Names, input and output shapes, comments and layout."""

import copy
import subprocess

import pytest

from support import NODE_BIN
from support.typescript import compile_statements, declarations, render_output
from wirepact.catalog import MARKER, Catalog
from wirepact.typescript import render_typescript, typescript_by_tool

STRING, NUMBER = {"type": "string"}, {"type": "number"}


def model(title, optional=(), **properties):
    required = [name for name in properties if name not in optional]
    return {"title": title, "type": "object", "properties": properties, "required": required}


def tool(name, input=None, output=None, **more):
    return {
        "name": name,
        "inputSchema": input or {"type": "object"},
        **({"outputSchema": output} if output else {}),
    } | more


def derived(tools, *names, **types):
    return render_typescript(Catalog(tools, {"types": {name: {} for name in names} | types}))


def test_a_small_catalog_in_full():
    unit = {"title": "Unit", "description": "How it is counted.", "enum": ["each", "kg"]}
    query = model("Query", ["limit"], limit={"type": "integer", "default": 10, "minimum": 1}, unit=unit)
    row = model("Row", unit=unit | {"description": "As sold."}, old=STRING | {"deprecated": True})
    tools = [tool("find rows", query, {"type": "array", "items": row}, description="Find rows."), tool("a", query)]
    assert derived(tools, "Query", "Row", Unit={"description": "How it is counted."}) == (
        f"// {MARKER}\n"
        """
export type FindRowsOutput = Row[];

export type Query = {
  /**
   * @minimum 1
   * @default 10
   */
  limit?: number;
  unit: Unit;
};

export type Row = {
  /** As sold. */
  unit: Unit;
  /** @deprecated */
  old: string;
};

/** How it is counted. */
export type Unit = "each" | "kg";

/** Each tool's types, as `Tools[name]["input"]` and `Tools[name]["output"]`. */
export type Tools = {
  a: {
    input: Query;
    output: unknown;
  };
  /** Find rows. */
  "find rows": {
    input: Query;
    output: FindRowsOutput;
  };
};
"""
    )


def test_the_input_shape_is_named_apart_only_where_it_differs():
    def order(optional):
        tag = model("Tag", ["note"], note=STRING | ({"default": ""} if optional else {}))
        return model("Order", line=model("Line", optional, count=NUMBER), tag=tag)

    found = declarations(derived([tool("save", order(["count"]), order([]))], "Order", "Line", "Tag"))
    assert found == {
        "Line": "{ count: number; }",
        "LineAsInput": "{ count?: number; }",
        "Order": "{ line: Line; tag: Tag; }",
        "OrderAsInput": "{ line: LineAsInput; tag: Tag; }",
        "Tag": "{ note?: string; }",
        "Tools": "{ save: { input: OrderAsInput; output: Order; }; }",
    }


@pytest.mark.parametrize(("optional", "names"), [([], {"A", "B"}), (["n"], {"A", "AAsInput", "B", "BAsInput"})])
def test_a_difference_goes_round_a_cycle(optional, names):
    def cycle(optional):
        a = model("A", b={"$ref": "#/$defs/m.B"})
        b = model("B", optional, a={"type": "array", "items": {"$ref": "#/$defs/m.A"}}, n=NUMBER)
        return copy.deepcopy(a) | {"$defs": {"m.A": a, "m.B": b}}

    assert declarations(derived([tool("t", cycle(optional), cycle([]))], "A", "B")).keys() == names | {"Tools"}


def test_a_type_is_the_same_inlined_or_referred_to():
    leg = model("Leg", to=STRING)
    referring = model("Trip", leg={"$ref": "#/$defs/m.Leg", "title": "Leg"}) | {"$defs": {"m.Leg": dict(leg)}}
    inlining = model("Trip", leg=leg)
    assert derived([tool("t", referring, inlining)], "Trip", "Leg") == derived(
        [tool("t", inlining, inlining)], "Trip", "Leg"
    )


def test_an_edited_occurrence_is_written_where_it_is():
    legs = {name: model("Leg", to=NUMBER if name == "a" else STRING) for name in "abc"}
    found = declarations(derived([tool("t", output=model("Trip", **legs))], "Trip", "Leg"))
    assert found["Leg"] == "{ to: string; }"
    assert found["Trip"] == "{ a: { to: number; }; b: Leg; c: Leg; }"


def test_an_edit_to_one_of_two_tools_shows():
    def render(second):
        return derived([tool("a", output=model("Row", n=NUMBER)), tool("b", output=model("Row", n=second))], "Row")

    assert len({render(NUMBER), render(STRING), render(NUMBER | {"description": "Edited."})}) == 3


def test_types_that_no_tool_reaches_are_declared():
    query = model("Query", ["n"], n=NUMBER)
    sent = model("Query", n=NUMBER)
    text = derived(
        [tool("t", query)],
        "Query",
        "Hidden",
        Saved={"schema": model("Saved", query=sent)},
        Search={"schema": sent},
        Shown={"schema": model("Hidden", n=STRING)},
        Tags={"schema": {"type": "array", "items": STRING}},
    )
    assert declarations(text) == {
        "Hidden": "{ n: string; }",
        "Query": "{ n?: number; }",
        "QueryAsOutput": "{ n: number; }",
        "Saved": "{ query: QueryAsOutput; }",
        "Search": "Query",
        "Shown": "Hidden",
        "Tags": "string[]",
        "Tools": "{ t: { input: Query; output: unknown; }; }",
    }


def test_an_alias_that_only_inputs_use_is_the_input_shape():
    sent = model("Row", n=NUMBER)
    types = {"Row": {}, "Draft": {"schema": sent}, "Saved": {"schema": sent}}
    extras = {"types": types, "bindings": {"t": {"input": "Draft", "output": "Saved"}}}
    found = declarations(render_typescript(Catalog([tool("t", model("Row", ["n"], n=NUMBER), sent)], extras)))
    assert (found["Draft"], found["Saved"]) == ("RowAsInput", "Row")


def test_a_title_that_is_not_an_exported_type_names_nothing():
    assert declarations(render_output(model("Reply", leg=model("Leg", to=STRING)))).keys() == {
        "ItInput",
        "ItOutput",
        "Tools",
    }


def test_a_strangers_definitions_are_shared_when_equal_and_qualified_when_not():
    def schema(page):
        definitions = {"user_id": STRING, "Page": page}
        return model("", id={"$ref": "#/$defs/user_id"}, page={"$ref": "#/$defs/Page"}) | {"$defs": definitions}

    tools = [tool("list-users", schema(NUMBER | {"maximum": 9})), tool("search", schema(NUMBER))]
    text = render_typescript(Catalog(tools))
    assert declarations(text)["ListUsersInput"] == "{ id: UserId; page: ListUsersInputPage; }"
    assert declarations(text)["SearchInput"] == "{ id: UserId; page: SearchInputPage; }"
    assert render_typescript(Catalog(tools[::-1])) == text


def test_one_tools_declarations_have_their_names_in_the_whole():
    save = tool("save", model("Row", ["leg"], leg=model("Leg", to=STRING)))
    catalog = Catalog([save, tool("load", output=model("Row", n=NUMBER))], {"types": {"Row": {}, "Leg": {}}})
    assert declarations(typescript_by_tool(catalog)["save"]) == {
        "RowAsInput": "{ leg?: Leg; }",
        "Leg": "{ to: string; }",
    }


def test_documented_values_are_listed():
    text = render_output({"description": "Size.", "oneOf": [{"const": "s", "description": "Small."}, {"const": "l"}]})
    assert '/**\n * Size.\n *\n * - `"s"`: Small.\n */' in text


def test_awkward_names_and_text_compile_and_stay_text(tmp_path):
    text = "*/ export type Leak = 1; /*\r\n\u2028\u202e\ud800\0 **/\n@deprecated\n// @ts-expect-error"
    names = ["Record", "Array", "Error", "Request", "Tools", "Tools_", "string", "delete", "Größe", "名前", "Page[int]"]
    words = ["as", "type", "of", "async", "declare", "module", "namespace", "is", "out", "get", "undefined", "await"]
    field = {"type": "array", "items": {"const": text}, "description": text, "default": [text], "pattern": text}
    root = model("Root", **{name: model(name, field=field) for name in names + words})
    tool_names = ["a-b", "a_b", "a.b", "3d", "", "*/", "__proto__", "Ünï", "💡", 'q"\n', "constructor"]
    tools = [tool(name, model("", **{name: NUMBER}), description="@ts-expect-error") for name in tool_names]
    module = derived([*tools, tool("t", output=root), None, {"name": 1}], "Root", *names, *words)

    usable = [f"(value: {name}) => value.field;" for name in ("Record", "Error", "Tools_", "string_", "Größe", "名前")]
    usable += ['(value: Tools["a-b"]["input"]) => value["a-b"];', '(value: Tools["a_b"]["input"]) => value.a_b;']
    leak = "(value: Leak) => value;"
    failures = compile_statements(tmp_path, {"module": (module, [*usable, leak]), "empty": (derived([]), [])})
    assert failures.keys() == {("module", leak)}
    assert "\\@deprecated" in module
    assert all(line.isprintable() for line in module.split("\n"))


def test_a_tag_narrows(tmp_path):
    shapes = [model("Dot", kind={"const": "dot"}), model("Ring", kind={"const": "ring"}, radius=NUMBER)]
    module = derived([tool("t", output={"title": "Shape", "anyOf": shapes})], "Shape", "Dot", "Ring")
    whole = '(s: Shape): number => { switch (s.kind) { case "dot": return 0; case "ring": return s.radius; } };'
    partial = '(s: Shape): number => { switch (s.kind) { case "dot": return 0; } };'
    assert compile_statements(tmp_path, {"m": (module, [whole, partial])}).keys() == {("m", partial)}


def test_prettier_would_change_nothing():
    words = {"enum": [f"a rather long choice {number}" for number in range(4)]}
    pair = {"type": "array", "prefixItems": [NUMBER, model("", a=STRING)], "minItems": 2, "maxItems": 2}
    text = render_output(
        model(
            "",
            words=words,
            nearly_fits_beside_its_name={"enum": words["enum"][:2]},
            lists={"type": "array", "items": words},
            maybe={"anyOf": [model("", a=words), {"type": "null"}]},
            either={"anyOf": [model("", a=STRING), model("", b=pair)]},
            both={"allOf": [model("", a=STRING), model("", b=STRING)]},
            counts={"type": "object", "additionalProperties": NUMBER},
            rows={"type": "array", "items": model("", a=STRING)},
        )
    )
    prettier = [NODE_BIN / "prettier", "--no-config", "--parser", "typescript"]
    assert subprocess.run(prettier, input=text, capture_output=True, encoding="utf-8", check=True).stdout == text
