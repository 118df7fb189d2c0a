"""Named types: their titles, what is exported, and when they go to `$defs`."""

import json

import pytest

from wirepact.schema.bounds import bounds_breach
from wirepact.typescript import render_typescript

LEGS = {"air": "class Leg(BaseModel):\n    gate: str", "rail": "class Leg(BaseModel):\n    coach: int"}


@pytest.mark.parametrize("fields", [("a: air.Leg", "r: rail.Leg"), ("r: rail.Leg", "a: air.Leg")])
def test_classes_of_one_name_are_qualified_whatever_their_order(build, fields):
    source = f"from . import air, rail\nclass M(BaseModel):\n    {fields[0]}\n    {fields[1]}"
    properties = build(source, output="M", modules=LEGS).output["properties"]
    assert (properties["a"]["title"], properties["r"]["title"]) == ("AirLeg", "RailLeg")


def test_an_exported_name_wins(build):
    source = """
        from . import rail
        from .air import Leg as Flight
        class Page(BaseModel, Generic[T]):
            items: list[T]
        Flights = Page[Flight]
        class M(BaseModel):
            a: Flights
            r: Page[rail.Leg]
            n: Page[list[int] | None]
    """
    properties = build(source, output="M", modules=LEGS).output["properties"]
    assert [field["title"] for field in properties.values()] == ["Flights", "PageOfLeg", "PageOfListOfIntOrNone"]
    assert properties["a"]["properties"]["items"]["items"]["title"] == "Flight"


def test_every_exported_type_is_declared(build):
    source = '''
        class Used(BaseModel):
            a: int = 0
        class Unused(BaseModel):
            a: int = 0
        class Login(BaseModel):
            password: SecretStr
        class Failure(Exception): ...
        class _Private(BaseModel): ...
        Also = Used
        Either = Used | None
        """One or the other."""
        Name = str
        LIMIT = 5
    '''
    tool = build(source, input="Used")
    assert list(tool.catalog.extras["types"]) == ["Also", "Either", "Login", "Name", "Unused", "Used"]
    typescript = render_typescript(tool.catalog)
    assert "/** One or the other. */\nexport type Either = Used | null;" in typescript
    assert "export type Also = Used;" in typescript


def test_all_decides_the_exports(build):
    source = "class A(BaseModel): ...\nclass B(BaseModel): ...\ndef f(): ...\n__all__ = ['A', 'f']"
    assert list(build(source).catalog.extras["types"]) == ["A"]
    [refusal] = build.refusals(source, output="B")
    assert "`__all__`" in refusal.help


@pytest.mark.parametrize(("alias", "value"), [("list[str]", []), ("str", ""), ("int | None", None), ("bool", False)])
def test_any_json_value_is_an_output(build, alias, value):
    tool = build(f"Out = {alias}", output="Out")
    assert tool.output["title"] == "Out"
    assert json.loads(tool.codec.encode(value)) == value


@pytest.mark.parametrize(
    ("name", "cause", "fix"),
    [
        ("other.models.Thing", "another package", "from other.models import Thing"),
        ("Thng", "does not export", "Did you mean `Thing`?"),
        ("list[str]", "does not export", "Give the type a name"),
        ("Tags", "is not an object", "Use a model"),
    ],
)
def test_the_manifest_names_exported_objects(build, name, cause, fix):
    [refusal] = build.refusals("class Thing(BaseModel): ...\nTags = list[str]", input=name)
    assert (cause in refusal.message, fix in refusal.help, refusal.line) == (True, True, 4)


def test_only_cycles_go_to_defs_and_the_root_is_inlined(build):
    tree = """
        class Kind(Enum):
            A = 1
        class Dir(BaseModel):
            entries: list["Entry"]
        class Entry(BaseModel):
            kind: Kind
            dir: Dir | None
    """
    tool = build("from .tree import Dir", input="Dir", output="Dir", modules={"tree": tree})
    module = f"{tool.package.__name__}.tree"
    assert (tool.input["type"], list(tool.input["$defs"])) == ("object", [f"{module}.Dir", f"{module}.Entry"])
    assert tool.input["properties"]["entries"]["items"] == {"$ref": f"#/$defs/{module}.Entry"}
    assert tool.input["$defs"][f"{module}.Entry"]["properties"]["kind"]["enum"] == [1]
    wire = {"entries": [{"kind": 1, "dir": {"entries": []}}]}
    assert tool.encode(tool.decode(wire)) == wire


def doubling(levels):
    classes = [f"@dataclass\nclass L{n}:\n    a: L{n - 1}\n    b: L{n - 1}" for n in range(1, levels + 1)]
    return "\n".join(["@dataclass\nclass L0:\n    leaf: int", *classes, f"__all__ = ['L{levels}']"])


def test_repeats_are_inlined_while_they_are_small(build):
    assert "$ref" not in json.dumps(build(doubling(3), output="L3").output)


def test_size_stays_linear_where_inlining_would_double_it(build):
    assert len(json.dumps(build(doubling(12), output="L12").output)) < 5000


def test_a_long_chain_stays_within_the_bound_on_nesting(build):
    classes = [f"class L{n}(BaseModel):\n    next: list[L{n - 1}] | None" for n in range(1, 81)]
    tool = build("\n".join(["class L0(BaseModel): ...", *classes, "__all__ = ['L80']"]), output="L80")
    assert bounds_breach(tool.output) is None


def test_arms_keep_their_names_when_a_union_comes_in_two_orders(build):
    source = """
        Count, Word = NewType("Count", int), NewType("Word", str)
        class M(BaseModel):
            a: list[Count] | list[Word] = Field(max_length=3)
            b: list[Word] | list[Count] = Field(max_length=3)
    """
    for union in build(source, output="M").output["properties"].values():
        assert {arm["items"]["title"]: arm["items"]["type"] for arm in union["anyOf"]} == {
            "Count": "integer",
            "Word": "string",
        }


def test_a_name_is_found_through_many_modules_that_import_everything(build):
    modules = {f"m{n}": "".join(f"from .m{earlier} import *\n" for earlier in range(n)) for n in range(40)}
    modules["m0"] = 'Tags = list[str]\n"""Labels."""'
    assert build("from .m39 import *", output="Tags", modules=modules).output["description"] == "Labels."


def test_neither_a_callable_nor_a_name_that_pydantic_adds_is_declared(build):
    source = """
        from collections.abc import Callable
        Handler = Callable[[int], str]
        class M(RootModel[list[int]]): ...
    """
    assert list(build(source, output="M").catalog.extras["types"]) == ["M"]


def test_a_field_that_is_gone_is_located_at_its_own_class(build):
    tool = build("class Item(BaseModel): ...\nclass M(BaseModel):\n    items: list[Item]", output="M")
    assert tool.derived.locate("t", ("outputSchema", "properties", "items", "items", "properties", "gone"))[1] == 2


def test_a_chain_of_exported_types_is_stated_once(build):
    links = "".join(f"class Link{n + 1}(BaseModel):\n    next: Link{n}\n" for n in range(3))
    catalog = build(f"class Link0(BaseModel): ...\n{links}").catalog
    assert [name for name, named in catalog.extras["types"].items() if "schema" in named] == ["Link3"]
    assert all(f"export type Link{n} =" in render_typescript(catalog) for n in range(4))


def test_a_name_does_not_depend_on_where_a_function_lies_in_memory(build):
    source = """
        checks = sorted([lambda v: v, lambda v: v], key=id, reverse={})
        class Box(BaseModel, Generic[T]):
            v: T
        class M(BaseModel):
            a: Box[Annotated[int, AfterValidator(checks[0]), Field(ge=1)]]
            b: Box[Annotated[int, AfterValidator(checks[1]), Field(ge=2)]]
    """
    assert build(source.format(True), output="M").output == build(source.format(False), output="M").output
