"""A shape is known or refused, never guessed."""

import pytest

MONEY = """
    class Money:
        def __init__(self, cents):
            self.cents = cents
        def __str__(self):
            return f"{self.cents}c"
        def to_json(self): ...
        @classmethod
        def parse(cls, text):
            return cls(int(text.removesuffix("c")))
    class Euros(Money): ...
    AS_TEXT = WireAs(str, encode=str, decode=Money.parse)
"""


def model(body, before=""):
    return f"{MONEY}{before}\n    class M(BaseModel, arbitrary_types_allowed=True):\n        {body}"


def test_a_serializers_return_type_is_the_output(build):
    body = """x: date | None
        @field_serializer("x", when_used="unless-none")
        def day(self, value) -> int:
            return value.day
    """
    tool = build(model(body), input="M", output="M")
    assert tool.output["properties"]["x"] == {"anyOf": [{"type": "integer"}, {"type": "null"}]}
    assert tool.encode(tool.decode({"x": "2030-01-02"})) == {"x": 2}
    assert tool.encode("M(x=None)") == {"x": None}


def test_a_model_serializer_may_declare_its_shape(build):
    source = """
        class Wire(TypedDict):
            data: bytes
            size: int
        class M(BaseModel):
            data: bytes
            @model_serializer(mode="wrap")
            def dump(self, inner) -> Wire:
                return inner(self) | {"size": len(self.data)}
    """
    tool = build(source, output="M")
    assert tool.output["title"] == "M"
    assert tool.encode(r"M(data=b'\xff')") == {"data": "/w==", "size": 1}


def test_a_masking_serializer_runs_on_a_dict_too(build):
    tool = build.field("Annotated[str, PlainSerializer(lambda v: '****', return_type=str)]")
    assert tool.encode({"x": "4111"}) == {"x": "****"}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("x: Annotated[int, PlainSerializer(lambda v: v)]", "no return type"),
        ("x: list[Annotated[int, WrapSerializer(lambda v, h: h(v))]]", "no return type"),
        ("x: Annotated[Path, PlainSerializer(lambda v: 1)]", "no return type"),
        ("x: Annotated[int, PlainSerializer(lambda v: v, return_type=Any)]", "leaves the shape open"),
        ("x: Annotated[int, PlainSerializer(lambda v: v, return_type=dict[str, Any] | None)]", "leaves the shape open"),
        ("x: dict[str, Money]", "`Money` has no JSON form"),
        ("x: Fraction", "depends on its value"),
        ("x: complex | None", "depends on its value"),
        ("x: SecretStr", "secret"),
        ("x: list[Secret[int]]", "secret"),
        ("x: Annotated[Money, WireAs(str)]", "no `encode`"),
    ],
)
def test_refusals_name_the_field_its_line_and_a_remedy(build, body, cause):
    [refusal] = build.refusals(model(body), output="M")
    assert refusal.message.startswith("M.x: ")
    assert cause in refusal.message
    assert refusal.path[:3] == ("outputSchema", "properties", "x")
    assert (refusal.tool, refusal.file.endswith("__init__.py"), refusal.line) == ("t", True, 15)
    assert refusal.help


THEIRS = """
    class TheirBase(BaseModel):
        @model_serializer(mode="wrap")
        def drop_nones(self, inner) -> dict[str, Any]:
            return {key: value for key, value in inner(self).items() if value is not None}
    class Theirs(TheirBase):
        id: bytes
        note: str | None = None
"""


def test_an_inherited_open_serializer_is_refused_for_outputs_alone(build):
    source = model("x: list[Theirs]", THEIRS) + "\n    __all__ = ['M']"
    assert build(source, input="M").decode({"x": [{"id": ""}]}).x[0].id == b""
    [refusal] = build.refusals(source, output="M")
    assert "Theirs: Its serializer `TheirBase.drop_nones`" in refusal.message
    assert "__wire_shapes__" in refusal.help


def test_own_fields(build):
    tool = build(model("x: Theirs", THEIRS) + "\n    __wire_shapes__ = {TheirBase: OwnFields()}", output="M")
    assert tool.output["properties"]["x"]["required"] == ["id"]
    assert tool.encode(r"M(x=Theirs(id=b'\xff'))") == {"x": {"id": "/w=="}}
    assert tool.breach("M(x=Theirs.model_construct(id=None))").startswith("x.id: is required")


@pytest.mark.parametrize(
    ("annotation", "wire"),
    [
        ("Annotated[Money, AS_TEXT]", "5c"),
        ("Annotated[Money | None, AS_TEXT]", None),
        ("Annotated[Money, AS_TEXT] | int", 5),
        ("dict[str, Annotated[Money, AS_TEXT]]", {"a": "5c"}),
        ("Annotated[Fraction, WireAs(str, encode=str, decode=Fraction)]", "1/3"),
        ("Annotated[int, WireAs(str, encode=hex, decode=lambda text: int(text, 16))]", "0xff"),
    ],
)
def test_wire_as_on_a_field(build, annotation, wire):
    tool = build.field(annotation, MONEY)
    assert tool.encode(tool.decode({"x": wire})) == {"x": wire}


def test_wire_shapes_reach_any_depth_and_subclasses_and_leave_validators_running(build):
    inner = """
    @dataclass
    class Line:
        price: Euros
    class Opaque(Money):
        @classmethod
        def __get_pydantic_core_schema__(cls, source, handler):
            return core_schema.no_info_plain_validator_function(cls.parse)
    __wire_shapes__ = {Money: AS_TEXT}
    """
    body = """x: list[Line]
        y: Opaque | None = None
        @field_validator("y")
        @classmethod
        def positive(cls, value):
            assert value.cents > 0, "must be positive"
            return value
    """
    tool = build(model(body, inner), input="M", output="M")
    wire = {"x": [{"price": "5c"}], "y": "6c"}
    assert tool.encode(tool.decode(wire)) == wire
    assert "must be positive" in tool.rejection({"x": [], "y": "0c"})
    assert tool.rejection({"x": [{"price": "free"}]}).startswith("x[0].price: ")


def test_wire_as_declares_the_shape_of_an_unannotated_serializer(build):
    body = """x: Annotated[date, WireAs(int)]
        @field_serializer("x")
        def day(self, value):
            return value.day
    """
    assert build(model(body), output="M").encode("M(x=date(2030, 1, 2))") == {"x": 2}


def test_a_declared_shape_is_still_checked(build):
    tool = build.field("Annotated[Money, WireAs(int, encode=str)]", MONEY, input=False)
    assert tool.breach("M(x=Money(1))").startswith("x: expected an integer")


def test_a_hook_that_leaves_the_encoding_alone_is_fine(build):
    body = """x: int
        @classmethod
        def __get_pydantic_core_schema__(cls, source, handler):
            return handler(source)
        def serialize(self): ...
    """
    assert build(model(body), output="M").encode("M(x=1)") == {"x": 1}


def test_all_problems_come_at_once(build):
    refusals = build.refusals(model("x: Fraction\n        y: Money"), input="Missing", output="M")
    assert [refusal.rule for refusal in refusals] == ["invalid-manifest", "unsupported-type", "unsupported-type"]


@pytest.mark.parametrize("default", ["", " = 0"])
def test_a_fields_serializer_decides_in_place_of_as_string(build, default):
    tool = build.field(f"Annotated[AsString[int], PlainSerializer(lambda n: n * 2, return_type=int)]{default}")
    assert tool.encode(tool.decode({"x": "2"})) == {"x": 4}


def test_as_string_never_skips_a_serializer(build):
    [refusal] = build.refusals(
        "AsString[Annotated[int, PlainSerializer(abs, return_type=int)] | None]", how=build.field
    )
    assert refusal.message == "M.x: AsString holds a type that has a serializer."


def test_as_string_keeps_its_docs_and_the_bounds_that_follow_a_validator(build):
    tool = build.field("list[AsString[Annotated[int, AfterValidator(abs), Field(le=5, description='A rank.')]]]")
    assert tool.output["properties"]["x"]["items"]["description"] == "A rank.\nMust be at most 5."
    assert tool.breach({"x": [9]}).startswith("x[0]: is outside its bounds")


@pytest.mark.parametrize("annotation", ["Any", "Literal[None, 1]"])
def test_none_passes_a_serializer_that_is_not_used_for_it(build, annotation):
    tool = build.field(f"Annotated[{annotation}, PlainSerializer(str, return_type=str, when_used='unless-none')]")
    assert tool.encode("M(x=None)") == {"x": None}


def test_a_declared_shape_leaves_a_default_of_none_and_a_finished_default_alone(build):
    source = """
        Share = Annotated[Fraction, WireAs(str, encode=str, decode=Fraction)]
        class M(BaseModel, validate_default=True):
            none: Share | None = None
            half: Share = Fraction(1, 2)
            color: OmitEmpty[Annotated[int, WireAs(str, encode=hex, decode=lambda text: int(text, 16))]] = 0
    """
    tool = build(source, input="M", output="M")
    assert tool.input["properties"]["none"]["default"] is None
    assert tool.encode(tool.decode({})) == {"none": None, "half": "1/2"}


def test_a_shape_reaches_neither_its_own_wire_type_nor_bool_and_datetime(build):
    source = """
        __wire_shapes__ = {
            int: WireAs(int, encode=abs, decode=abs),
            date: WireAs(str, encode=date.ctime, decode=date.fromisoformat),
        }
    """
    sent = build.field("tuple[int, bool, datetime]", source).encode("M(x=(-1, True, '2030-01-31T09:30:00Z'))")
    assert repr(sent["x"]) == "[1, True, '2030-01-31T09:30:00Z']"


@pytest.mark.parametrize(
    ("marker", "cause"),
    [("WireAs('Nowhere', encode=str, decode=int)", "'Nowhere' is not defined"), ("WireAs(str, encode=1)", "functions")],
)
def test_a_malformed_declaration_is_refused(build, marker, cause):
    [refusal] = build.refusals(f"Annotated[int, {marker}]", how=build.field)
    assert cause in refusal.message


def test_a_fields_serializer_decides_in_place_of_the_packages_shape(build):
    source = "__wire_shapes__ = {Decimal: WireAs(float, encode=float, decode=Decimal)}"
    tool = build.field("tuple[Decimal, Annotated[Decimal, PlainSerializer(str, return_type=str)]]", source)
    assert tool.encode("M(x=('1.50', '1.50'))") == {"x": [1.5, "1.50"]}


@pytest.mark.parametrize("default", ["", " = 0"])
def test_a_fields_serializer_decides_in_place_of_encode(build, default):
    source = f"""
        class M(BaseModel):
            x: Annotated[int, WireAs(str, encode=hex, decode=int)]{default}
            @field_serializer("x")
            def listed(self, n) -> list[int]:
                return [n]
    """
    tool = build(source, input="M", output="M")
    assert tool.encode(tool.decode({"x": "1"})) == {"x": [1]}


@pytest.mark.parametrize("kind", ["list[str]", "tuple[str, ...]", "set[str]"])
def test_a_collections_size_holds_after_decode(build, kind):
    tool = build.field(f"Annotated[{kind}, Field(max_length=2), WireAs(str, encode=str, decode=str.split)]")
    assert sorted(tool.decode({"x": "a b"}).x) == ["a", "b"]
    assert "at most 2 items" in tool.rejection({"x": "a b c"})
