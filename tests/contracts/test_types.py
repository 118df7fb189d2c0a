"""Each kind of type: its Python value, its wire value, and one that its schema refuses."""

import pytest

SOURCE = """
    class Color(Enum):
        RED = "red"
        ONE = 1
    class Level(IntEnum):
        LOW = 1
        HIGH = 2
    class Mode(StrEnum):
        A = "a"
    class Access(Flag):
        READ = 1
        WRITE = 2
    class Point(NamedTuple):
        x: int
        y: bytes = b""
    @dataclass
    class Pair(Generic[T]):
        left: T
    class Row(TypedDict):
        at: date
        note: NotRequired[str]
    class Ids(RootModel[list[AsString[int]]]): ...
    UserId = NewType("UserId", int)
    Tree = TypeAliasType("Tree", "list[Tree] | bytes")
"""
ID = "3f2504e0-4f89-41d3-9a0c-0305e82c3301"

CASES = [
    ("bool", "False", False, 0),
    ("StrictInt", "7", 7, 1.5),
    ("Annotated[float, Field(gt=0, le=math.inf)]", "1.5", 1.5, 0),
    ("str | None", "None", None, 1),
    ("Any", "{'a': [1, None]}", {"a": [1, None]}, ...),
    ("JsonValue", "{'a': [1.5]}", {"a": [1.5]}, ...),
    ("Literal['a', 1, None]", "1", 1, True),
    ("Literal[Color.ONE]", "Color.ONE", 1, "red"),
    ("Color", "Color.RED", "red", "RED"),
    ("Level", "Level.HIGH", 2, 3),
    ("Access", "Access.READ | Access.WRITE", 3, 4),
    ("UserId", "5", 5, "x"),
    ("datetime", "datetime(2030, 1, 2, tzinfo=UTC)", "2030-01-02T00:00:00Z", "2030-01-02T00:00:00"),
    ("NaiveDatetime", "datetime(2030, 1, 2)", "2030-01-02T00:00:00", "2030-01-02T00:00:00Z"),
    ("date", "date(2030, 1, 2)", "2030-01-02", "2030-02-30"),
    ("time", "time(9, 30, 0, 5000)", "09:30:00.005000", "24:00:00"),
    ("timedelta", "timedelta(days=-800, seconds=1.5)", "-P2Y69DT23H59M58.5S", "P"),
    ("UUID4", f"UUID('{ID}')", ID, ID.replace("-41", "-11")),
    ("Decimal", "Decimal('1E+3')", "1000", 1000),
    ("Annotated[Decimal, Field(decimal_places=2)]", "Decimal('1.50')", "1.50", "1.505"),
    ("bytes", r"b'\xfe\x00\x81\xff'", "/gCB/w==", "_gCB_w=="),
    ("Base64Str", "'hi'", "aGk=", "hi!"),
    ("Base64Bytes", "b'hi'", "aGk=", "hi!"),
    ("Path", "Path('a/b')", "a/b", 1),
    ("HttpUrl", "HttpUrl('https://a.example/x|y')", "https://a.example/x|y", "ftp://a.example"),
    ("AnyUrl", "AnyUrl('mailto:a@b.example')", "mailto:a@b.example", "nothing"),
    ("EmailStr", "'é@example.org'", "é@example.org", "nobody"),
    ("IPv4Address", "IPv4Address('10.0.0.1')", "10.0.0.1", "10.0.0.256"),
    ("IPv6Address", "IPv6Address('fe80::1%eth0')", "fe80::1%eth0", "10.0.0.1"),
    ("IPv4Network", "IPv4Network('10.0.0.0/8')", "10.0.0.0/8", "10.0.0.0/33"),
    ("IPv6Interface", "IPv6Interface('::1/64')", "::1/64", "x"),
    ("IPvAnyAddress", "IPv6Address('::1')", "::1", "x"),
    ("ZoneInfo", "ZoneInfo('UTC')", "UTC", 1),
    ("re.Pattern", "re.compile('a+')", "a+", 1),
    ("SkipValidation[bytes]", "b'a'", "YQ==", 1),
    ("SerializeAsAny[bytes]", "b'a'", "YQ==", 1),
    ("Annotated[list[bytes], Field(max_length=1)]", "[b'a']", ["YQ=="], ["YQ==", "YQ=="]),
    ("Sequence[date]", "[date(2030, 1, 2)]", ["2030-01-02"], [1]),
    ("Annotated[Sequence[int], Field(min_length=1)]", "[1]", [1], []),
    ("deque[int]", "deque([1])", [1], ["a"]),
    ("set[str]", "{'b', 'c', 'a'}", ["a", "b", "c"], ["a", "a"]),
    ("frozenset[int | str]", "frozenset({'a', 1})", ["a", 1], [None]),
    ("tuple[int, str]", "(1, 'a')", [1, "a"], [1, "a", "b"]),
    ("tuple[()]", "()", [], [1]),
    ("tuple[int, ...]", "(1, 2)", [1, 2], ["a"]),
    ("Point", "Point(1, b'a')", [1, "YQ=="], []),
    ("dict[int, bytes]", "{-1: b'a'}", {"-1": "YQ=="}, {"a": "YQ=="}),
    ("dict[Level, bool]", "{Level.LOW: True}", {"1": True}, {"3": True}),
    ("Mapping[Mode, int]", "{Mode.A: 1}", {"a": 1}, {"b": 1}),
    ("dict[UUID, int]", f"{{UUID('{ID}'): 1}}", {ID: 1}, {"a": 1}),
    ("dict[bool, Any]", "{True: 1}", {"true": 1}, {"yes": 1}),
    ("defaultdict[str, int]", "defaultdict(int, a=1)", {"a": 1}, {"a": "b"}),
    ("OrderedDict[str, int]", "OrderedDict(a=1)", {"a": 1}, {"a": "b"}),
    ("Counter[str]", "Counter('aa')", {"a": 2}, {"a": "b"}),
    ("Pair[AsString[int]]", "Pair(1)", {"left": "1"}, {"left": 1}),
    ("Row", "{'at': date(2030, 1, 2)}", {"at": "2030-01-02"}, {"note": ""}),
    ("Ids", "Ids([1])", ["1"], [1]),
    ("Tree", "[b'a', [[]]]", ["YQ==", [[]]], [[1]]),
    ("bool | Decimal", "Decimal(1)", "1", 1),
    ("date | datetime", "datetime(2030, 1, 2, tzinfo=UTC)", "2030-01-02T00:00:00Z", "soon"),
    ("float | int", "1", 1, "a"),
    ("bytes | int", "1", 1, "a"),
    ("AsString[int] | list[int]", "[1]", [1], 1),
    ("list[int] | list[date]", "[date(2030, 1, 2)]", ["2030-01-02"], ["a"]),
    ("Annotated[int | float, Field(ge=1)]", "1.5", 1.5, 0),
    ("Annotated[int, AfterValidator(abs), Field(le=3)]", "3", 3, 4),
    ("Annotated[str, BeforeValidator(str), Field(pattern='^a')]", "'ab'", "ab", "b"),
    ("AsString[int]", "2**70", str(2**70), 1),
    ("AsString[PositiveInt]", "1", "1", "0"),
    ("AsString[float]", "1.5", "1.5", "NaN"),
    ("AsString[bool]", "True", "true", "True"),
    ("AsString[str]", "'a'", "a", 1),
    ("AsString[UserId]", "5", "5", "05"),
    ("AsString[Level]", "Level.LOW", "1", "3"),
    ("AsString[int | None]", "None", None, 1),
    ("AsString[int] | None", "1", "1", 1),
    ("OmitEmpty[AsString[int | None]]", "0", "0", 0),
]


@pytest.mark.parametrize(("annotation", "python", "wire", "wrong"), CASES, ids=[case[0] for case in CASES])
def test_round_trip(build, annotation, python, wire, wrong):
    tool = build.field(annotation, SOURCE)
    value = tool.eval(python)
    decoded = tool.decode({"x": wire}).x
    assert (decoded, type(decoded)) == (value, type(value))
    assert tool.encode(tool.package.M.model_construct(x=value)) == {"x": wire}
    assert tool.encode({"x": value}) == {"x": wire}
    if wrong is not ...:
        assert tool.rejection({"x": wrong}).startswith("x")


@pytest.mark.parametrize("annotation", ["NaiveDatetime", "time", "timedelta", "AnyUrl", "IPv6Address", "EmailStr"])
def test_no_format_is_claimed_that_some_value_breaks(build, annotation):
    schema = build.field(annotation).output["properties"]["x"]
    assert "format" not in schema
    assert "pattern" in schema


def test_a_tuple_has_items_too(build):
    assert build.field("tuple[int, str]").input["properties"]["x"] == {
        "type": "array",
        "prefixItems": [{"type": "integer"}, {"type": "string"}],
        "items": {"anyOf": [{"type": "integer"}, {"type": "string"}]},
        "minItems": 2,
        "maxItems": 2,
    }


@pytest.mark.parametrize(
    "annotation", ["list[int]", "dict[str, int]", "Inner", "Any", "int | str", "Decimal", "list[int] | None"]
)
def test_as_string_takes_only_scalars(build, annotation):
    [refusal] = build.refusals(f"AsString[{annotation}]", "class Inner(BaseModel): ...", how=build.field)
    assert refusal.message.startswith("M.x: AsString cannot hold")


def test_as_string_keeps_bounds(build):
    tool = build.field("AsString[int] = Field(5, le=9)")
    assert tool.input["properties"]["x"]["default"] == "5"
    assert tool.input["properties"]["x"]["description"] == "Must be at most 9."
    assert "less than or equal to 9" in tool.rejection({"x": "10"})
    assert tool.breach("M.model_construct(x=10)").startswith("x: is outside its bounds")


def test_as_string_on_one_use_leaves_the_others_alone(build):
    tool = build.field("tuple[Level, AsString[Level], Level]", SOURCE)
    assert tool.encode("M(x=(1, 1, 1))") == {"x": [1, "1", 1]}


def test_a_type_may_take_more_than_it_sends(build):
    tool = build.field("ByteSize")
    assert tool.encode(tool.codec.decode({"x": "1 KiB"})) == {"x": 1024}


def test_json_text_is_decoded_on_the_way_in(build):
    tool = build.field("Json[list[int]]")
    assert tool.encode(tool.decode({"x": "[1]"})) == {"x": [1]}


def test_the_models_encoding_settings_do_not_change_the_wire(build):
    source = """
        class M(BaseModel):
            model_config = ConfigDict(strict=True, ser_json_timedelta="float", ser_json_bytes="hex",
                                      use_enum_values=True, str_max_length=3)
            a: timedelta
            b: bytes
            c: Color
            d: str
    """
    tool = build(SOURCE.replace("\n    ", "\n        ") + source, input="M", output="M")
    wire = {"a": "PT1S", "b": "YQ==", "c": 1, "d": "abc"}
    assert tool.encode(tool.decode(wire)) == wire
    assert tool.input["properties"]["d"]["maxLength"] == 3


def test_a_type_that_is_an_arm_of_itself_is_refused(build):
    [refusal] = build.refusals("Loop", 'Loop = TypeAliasType("Loop", "Loop | int")', how=build.field)
    assert refusal.message == "Loop: It stands for itself."


def test_a_flag_takes_sums_of_its_members(build):
    tool = build.field("Mode", "class Mode(Flag):\n    READ = 1\n    RUN = 4")
    assert tool.encode(tool.decode({"x": 5.0})) == {"x": 5}
    assert tool.rejection({"x": 2}) == "x: expected a sum of 1, 4"


def test_base_model_itself_is_refused(build):
    [refusal] = build.refusals("BaseModel", how=build.field)
    assert refusal.message.startswith("M.x: `BaseModel` itself has no fields")
