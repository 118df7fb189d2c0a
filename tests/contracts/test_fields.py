"""Which fields travel, under which names, and when they may be left out."""

import pytest

KINDS = {
    "model": "class M(BaseModel):",
    "dataclass": "@dataclass\nclass M:",
    "pydantic dataclass": "@pydantic.dataclasses.dataclass\nclass M:",
    "typed dict": "class M(TypedDict):",
}


@pytest.mark.parametrize("head", ["", "from __future__ import annotations; "])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_record_works_alike(build, kind, head):
    source = f'''Id = NewType("Id", int)
{KINDS[kind]}
    """A record."""
    a: Annotated[int, Field(description="From Field.", ge=1)]
    b: AsString[int]
    """From a docstring."""
    #: From a comment.
    c: OmitEmpty[str]
    d: Annotated[Id | None, Doc("From Doc.")]
'''
    tool = build(source, input="M", output="M", head=head)
    properties = {
        "a": {"type": "integer", "minimum": 1, "description": "From Field."},
        "b": {"type": "string", "pattern": "^(0|-?[1-9][0-9]*)$", "description": "From a docstring."},
        "c": {"type": "string", "description": "From a comment."},
        "d": {"anyOf": [{"title": "Id", "type": "integer"}, {"type": "null"}], "description": "From Doc."},
    }
    sent = {"title": "M", "description": "A record.", "type": "object", "properties": properties}
    assert tool.output == sent | {"required": ["a", "b", "d"]}
    assert tool.input == tool.output | {"additionalProperties": False}
    value = tool.decode({"a": 1, "b": "2", "d": None})
    assert value == tool.package.M(a=1, b=2, c="", d=None)
    assert tool.encode(value) == {"a": 1, "b": "2", "d": None}


def test_a_default_is_optional_in_and_required_out(build):
    tool = build.field("int = 0")
    assert ("required" in tool.input, tool.output["required"]) == (False, ["x"])
    assert "default" not in tool.output["properties"]["x"]


def test_aliases_name_the_wire(build):
    source = """
        class M(BaseModel):
            bay_no: int = Field(serialization_alias="bayNo", validation_alias=AliasChoices(AliasPath("a", 0), "bay"))
            hidden: SecretStr = Field(exclude=True)
            note: str = Field(exclude_if=lambda v: not v)
            maybe: int | MISSING = MISSING

            @computed_field(alias="nextBay")
            def next_bay(self) -> AsString[int]:
                "The one after."
                return self.bay_no + 1
    """
    tool = build(source, input="M", output="M")
    assert tool.output["required"] == ["bayNo", "nextBay"]
    assert tool.output["properties"]["nextBay"]["description"] == "The one after."
    assert tool.encode(tool.decode({"bay": 1, "hidden": "s", "note": ""})) == {"bayNo": 1, "nextBay": "2"}


def test_a_dataclass_takes_on_the_settings_of_each_model_around_it(build):
    source = """
        @dataclass
        class Inner:
            long_name: int
        class Camel(BaseModel):
            model_config = ConfigDict(alias_generator=to_camel)
            inner: Inner
        class Plain(BaseModel):
            inner: Inner
        class M(BaseModel):
            camel: Camel
            plain: Plain
    """
    tool = build(source, input="M", output="M")
    wire = {"camel": {"inner": {"longName": 1}}, "plain": {"inner": {"long_name": 2}}}
    assert tool.encode(tool.decode(wire)) == wire


def test_dataclass_fields_that_go_one_way(build):
    source = """
        @dataclass(slots=True)
        class M:
            seed: InitVar[int]
            twice: int = field(init=False, default=0)
            def __post_init__(self, seed):
                self.twice = 2 * seed
    """
    tool = build(source, input="M", output="M")
    assert list(tool.input["properties"]) == ["seed"]
    assert tool.encode(tool.decode({"seed": 2})) == {"twice": 4}


def test_undeclared_keys_travel_only_where_the_model_says_so(build):
    source = """
        class Open(BaseModel, extra="allow"):
            a: int
        class M(BaseModel):
            open: Open
            dry_run: bool = False
    """
    tool = build(source, input="M", output="M")
    assert "dry_run" in tool.rejection({"open": {"a": 1}, "dryrun": True})
    assert tool.encode(tool.decode({"open": {"a": 1, "b": [2]}}))["open"] == {"a": 1, "b": [2]}
    assert "additionalProperties" not in tool.output
    assert tool.breach("M(open=Open(a=1, b=math.nan))").startswith("open.*: is NaN")


@pytest.mark.parametrize(
    ("annotation", "empty", "kept"),
    [
        ("OmitEmpty[str]", "", "a"),
        ("OmitEmpty[int] = 0", 0, 1),
        ("OmitEmpty[bool] = False", False, True),
        ("OmitEmpty[list[int]] = Field(default_factory=list)", [], [0]),
        ("OmitEmpty[dict[str, int]]", {}, {"a": 0}),
        ("OmitEmpty[str | None] = None", None, ""),
        ("OmitEmpty[int] | None", None, 0),
        ("Note", "", "a"),
    ],
)
def test_omit_empty(build, annotation, empty, kept):
    tool = build.field(annotation, 'Note = TypeAliasType("Note", OmitEmpty[str])')
    assert "required" not in tool.input
    assert "required" not in tool.output
    assert tool.decode({}).x == empty
    assert tool.encode(tool.decode({})) == {}
    assert tool.encode(tool.decode({"x": kept})) == {"x": kept}


@pytest.mark.parametrize(
    ("annotation", "cause"),
    [
        ("OmitEmpty[bool] = True", "default that is not"),
        ("OmitEmpty[str | None] = ''", "default that is not"),
        ("OmitEmpty[list[int]] = Field(default_factory=lambda: [1])", "default that is not"),
        ("OmitEmpty[date]", "has none"),
        ("list[OmitEmpty[str]]", "no field to leave out"),
        ("OmitEmpty[str] | int", "no field to leave out"),
        ("int = Field(validation_alias=AliasPath('a', 0))", "alias is a path"),
        ("int = Field(alias='y')\n    y: int", "Two fields travel as 'y'"),
        ("dict[tuple[int, int], int]", "keys"),
    ],
)
def test_fields_that_cannot_be_described(build, annotation, cause):
    [refusal] = build.refusals(annotation, how=build.field)
    assert cause in refusal.message


CONSTANTS = """
    from .settings import IMPORTED
    os.environ["WIREPACT_TEST_TOKEN"] = "hunter2"
    TOKEN = os.environ.pop("WIREPACT_TEST_TOKEN")
    REGION = "eu"
    OVERRIDDEN = "dev"
    OVERRIDDEN = os.environ.get("NOT_SET", "dev")
    class Mode(Enum):
        A = "a"
"""


@pytest.mark.parametrize(
    ("annotation", "published"),
    [
        ("int = 2 * 3", 6),
        ("Mode = Mode.A", "a"),
        ("str = 'a'", "a"),
        ("str = Field('a')", "a"),
        ("Annotated[str, Field(default='a')]", "a"),
        ("str = REGION", "eu"),
        ("str = IMPORTED", "far"),
        ("list[str] = ['a', REGION]", ["a", "eu"]),
        ("set[str] = {'b', 'c', 'a'}", ["a", "b", "c"]),
        ("bytes = b'a'", "YQ=="),
        ("str | None = None", None),
        ("str = TOKEN", ...),
        ("str = Field(default=TOKEN, description='hunter')", ...),
        ("list[str] = [TOKEN]", ...),
        ("str = f'{TOKEN}'", ...),
        ("str = OVERRIDDEN", ...),
        ("str | None = os.environ.get('NOT_SET')", ...),
        ("str = Field(default_factory=lambda: TOKEN)", ...),
        ("SecretStr = 'hunter2'", ...),
        ("Secret[int] = 1234", ...),
        ("list[SecretStr] = ['hunter2']", ...),
        ("float = math.inf", ...),
        ("int = None", ...),
        ("int = Field(0, ge=1)", ...),
    ],
)
def test_which_defaults_are_published(build, annotation, published):
    source = f"{CONSTANTS}\n    class M(BaseModel):\n        x: {annotation}"
    tool = build(source, input="M", modules={"settings": "IMPORTED = 'far'"})
    assert tool.input["properties"]["x"].get("default", ...) == published
    assert "hunter2" not in str(tool.catalog.document())


def test_field_keywords_travel_but_cannot_claim_another_shape(build):
    extra = "{'x-mcp-header': 'Region', 'type': 'integer', '$ref': 'x'}"
    tool = build.field(f"str = Field(examples=['eu'], deprecated=True, title='Where', json_schema_extra={extra})")
    assert tool.input["properties"]["x"] == {
        "type": "string",
        "title": "Where",
        "deprecated": True,
        "examples": ["eu"],
        "x-mcp-header": "Region",
    }


def test_words_that_are_given_as_numbers_travel_as_text(build):
    tool = build.field("str = Field(title=404, description=500, json_schema_extra={1: 2})")
    assert tool.input["properties"]["x"] == {"type": "string", "title": "404", "description": "500", "1": 2}


@pytest.mark.parametrize(
    ("declaration", "culprit"),
    [
        ("x: str = Field('a', json_schema_extra=EXTRA)", "M.x"),
        ("x: list[Annotated[str, Field(json_schema_extra=EXTRA)]]", "M.x"),
        ("x: str; model_config = ConfigDict(json_schema_extra=EXTRA)", "M"),
    ],
)
@pytest.mark.parametrize("side", ["input", "output"])
@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("minLength", "one", "integer"),
        ("pattern", "(", "regex"),
        ("description", 5, "string"),
        ("allOf", [{"$ref": "#"}], "reference"),
    ],
)
def test_a_keyword_that_cannot_be_enforced_is_refused(build, declaration, culprit, side, key, value, cause):
    source = f"EXTRA = { ({key: value}) }\nclass M(BaseModel):\n    {declaration}"
    [refusal] = build.refusals(source, **{side: "M"})
    assert refusal.message.startswith(f"{culprit}: `{key}` in `json_schema_extra`")
    assert cause in refusal.message


@pytest.mark.parametrize(("decorator", "base"), [("", "BaseModel, "), ("", "TypedDict, "), ("@dataclass", "")])
def test_a_generic_bases_arguments_type_the_fields_that_it_hands_down(build, decorator, base):
    source = f"""
        {decorator}
        class Box({base}Generic[T]):
            one: T
            many: Annotated[list[T], Field(max_length=2)]
        {decorator}
        class Pairs(Box[tuple[T, T]], Generic[T]): ...
        {decorator}
        class Numbers(Pairs[int]): ...
        {decorator}
        class M(Numbers): ...
        __all__ = ["M"]
    """
    properties = build(source, input="M").input["properties"]
    assert properties["one"]["prefixItems"] == [{"type": "integer"}] * 2
    assert properties["many"] == {"type": "array", "items": properties["one"], "maxItems": 2}


DERIVED = """
    @dataclass
    class M:
        n: int
        note: OmitEmpty[str]
        step: InitVar[int] = 2
        total: AsString[int] = field(init=False{})
        token: Annotated[str, Field(exclude=True)] = field(init=False)
        _cache: int = field(init=False)
        def __post_init__(self, step):
            self.total, self.token, self._cache = self.n + step, "hunter2", 0
"""


def test_a_dataclass_sends_what_post_init_sets(build):
    tool = build(DERIVED.format(", default=0"), input="M", output="M")
    assert list(tool.input["properties"]) == ["n", "note", "step"]
    assert tool.encode("M(1, '')") == tool.encode({"n": 1, "total": 3}) == {"n": 1, "total": "3"}


def test_a_field_that_pydantic_would_pass_over_is_refused(build):
    [refusal] = build.refusals(DERIVED.format(""), output="M")
    assert (refusal.line, refusal.message.partition(",")[0]) == (7, "M.total: It has init=False and no default")


def test_an_inherited_field_keeps_its_markers_and_may_name_its_own_class(build):
    source = """
        @dataclass
        class Node(Generic[T]):
            kids: Annotated[list[T] | None, Field(max_length=1)]
            label: Annotated[T, WireAs(str, encode=repr, decode=str)]
        @dataclass
        class M(Node["M"]): ...
        __all__ = ["M"]
    """
    properties = build(source, input="M").input["properties"]
    kids = properties["kids"]["anyOf"][0]
    assert (kids["maxItems"], kids["items"]["$ref"][-2:], properties["label"]) == (1, ".M", {"type": "string"})


def test_a_name_out_of_reach_does_not_cost_other_fields_their_markers(build):
    source = """
        from typing import ClassVar
        @dataclass
        class M:
            registry: "ClassVar[OnlyForCheckers[int]]"
            note: OmitEmpty[str] = ""
    """
    assert build(source, output="M").encode("M()") == {}


def test_a_pattern_is_checked_before_the_case_is_changed(build):
    tool = build.field("Annotated[str, StringConstraints(to_upper=True, pattern='^[a-z]+$')]")
    assert tool.encode(tool.decode({"x": "ab"})) == {"x": "AB"}


def test_a_default_factory_that_raises_is_refused_beside_omit_empty(build):
    [refusal] = build.refusals("OmitEmpty[list[int]] = Field(default_factory=lambda: 1 / 0)", how=build.field)
    assert refusal.message == "M.x: Its default_factory raised ZeroDivisionError."


@pytest.mark.parametrize(
    ("annotation", "default"),
    [
        ("list[Base64Str] = ['abcd']", ["YWJjZA=="]),
        ("dict[int, tuple[AsString[int], int]] = {1: (2, 3)}", {"1": ["2", 3]}),
        ("set[AsString[int]] = {2, 1}", ["1", "2"]),
        ("Base64Str | int = 3", 3),
        ("Base64Str | int = 'abcd'", None),
    ],
)
def test_a_default_is_published_in_its_wire_form_or_not_at_all(build, annotation, default):
    assert build.field(annotation).input["properties"]["x"].get("default") == default


def test_one_models_rules_for_strings_do_not_reach_another_through_an_alias(build):
    source = """
        Words = TypeAliasType("Words", list[str])
        class Short(BaseModel, str_max_length=2):
            words: Words
        class M(BaseModel):
            short: Short
            words: Words
    """
    assert build(source, output="M").output["properties"]["words"]["items"] == {"type": "string"}
