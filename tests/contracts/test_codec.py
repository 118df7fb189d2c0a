"""What the codec does with values that are not quite what was declared."""

import pytest

ROWS = """
    class Row(BaseModel):
        n: int = 0
        level: float | None = None
        at: datetime | None = None
        loose: Any = None
    class Private(Row):
        password: str = "hunter2"
    class M(BaseModel, polymorphic_serialization=True):
        rows: list[SerializeAsAny[Row]]
"""
ROW = {"n": 0, "level": None, "at": None, "loose": None}


@pytest.mark.parametrize(
    "value",
    [
        "M(rows=[Private()])",
        "M.model_construct(rows=(Private(),))",
        "{'rows': [Private()]}",
        "{'rows': [{'password': 'hunter2'}], 'token': 'hunter2'}",
    ],
)
def test_undeclared_keys_are_never_sent(build, value):
    assert build(ROWS, output="M").encode(value) == {"rows": [ROW]}


@pytest.mark.parametrize(
    ("row", "breach"),
    [
        ("Row(n=2**53)", "rows[1].n: is an integer beyond ±(2^53 - 1)"),
        ("Row(loose={'hunter2': [-2**53]})", "rows[1].loose.*[0]: is an integer beyond"),
        ("Row(level=math.nan)", "rows[1].level: is NaN or infinite"),
        ("Row(loose=Row(level=math.inf))", "rows[1].loose.level: is NaN or infinite"),
        ("Row(loose=[object()])", "rows[1].loose[0]: is a object, which has no JSON form"),
        ("Row(at=datetime(2030, 1, 1))", "rows[1].at: is a datetime with no offset"),
        ("Row.model_construct(n='hunter2')", "rows[1].n: expected an integer"),
        ("{'n': '7'}", "rows[1].n: expected an integer"),
        ("'hunter2'", "rows[1]: expected an object"),
    ],
)
def test_a_breach_names_the_path_and_no_value(build, row, breach):
    message = build(ROWS, output="M").breach(f"M.model_construct(rows=[Row(), {row}])")
    assert message.startswith(breach)
    assert "hunter2" not in message


def test_an_iterator_is_never_sent_as_an_empty_list(build):
    assert build("Out = list[int]", output="Out").encode("iter([1])") == [1]
    assert build.field("Iterable[int]").encode("M(x=iter([1]))") == {"x": [1]}
    assert build.field("list[int]").breach("{'x': iter([1])}").startswith("x: is an iterator")
    assert build.field("Any").breach("{'x': [iter([1])]}").startswith("x[0]: is an iterator")


def test_wider_bounds_let_a_large_integer_through(build):
    assert build.field("int = Field(le=2**64)").encode("M(x=2**60)") == {"x": 2**60}
    assert "AsString[int]" in build.field("int | float").breach("M(x=2**60)")


def test_a_missing_field_and_a_cycle_are_breaches(build):
    tool = build("class M(BaseModel):\n    name: str\n    kids: list['M'] = []", output="M")
    assert tool.breach({"kids": []}).startswith("name: is required")
    assert tool.breach("M.model_construct()").startswith("name: is required")
    loop = tool.eval("M(name='a')")
    loop.kids.append(loop)
    assert "circular" in tool.breach(loop)


def test_encoding_leaves_the_value_as_it_was(build):
    tool = build(ROWS, output="M")
    value = tool.eval("M.model_construct(rows=({},))")
    tool.encode(value)
    assert value.rows == ({},)


def test_the_users_validators_and_init_run_on_decoded_values(build):
    source = """
        class M(BaseModel):
            data: bytes
            label: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = "a"
            def __init__(self, **given):
                super().__init__(**{"label": "from init"} | given)
            @model_validator(mode="before")
            @classmethod
            def first(cls, given):
                assert isinstance(given, dict)
                return given
            @field_validator("data")
            @classmethod
            def short(cls, data):
                if len(data) > 1:
                    raise ValueError("one byte at most")
                return data
    """
    tool = build(source, input="M")
    assert vars(tool.decode({"data": "/w=="})) == {"data": b"\xff", "label": "from init"}
    assert tool.rejection({"data": "//8="}) == "data: one byte at most"
    assert tool.rejection({"data": "", "label": " "}).startswith("label: ")


def test_a_secret_arrives_wrapped(build):
    assert build.field("SecretStr", output=False).decode({"x": "s"}).x.get_secret_value() == "s"


def test_json_in_a_string_is_decoded_only_where_no_string_fits(build):
    tool = build("class M(BaseModel):\n    a: str | list[int]\n    b: int", input="M")
    assert vars(tool.codec.decode({"a": "[1]", "b": "7"})) == {"a": "[1]", "b": 7}


PETS = """
    class Cat(BaseModel):
        kind: Literal["cat"] = "cat"
    class Dog(BaseModel):
        kind: Literal["dog", "pup"] = "dog"
        tag: bytes = b""
    def kind_of(value):
        return value["kind"]
"""


def test_a_discriminators_tag_is_required_though_it_has_a_default(build):
    tool = build.field("Annotated[Cat | Dog, Field(discriminator='kind')]", PETS)
    assert type(tool.decode({"x": {"kind": "pup"}}).x).__name__ == "Dog"
    assert tool.rejection({"x": {}}).startswith("x.kind: is required")
    assert tool.encode({"x": {"kind": "dog", "tag": b"a"}}) == {"x": {"kind": "dog", "tag": "YQ=="}}


def test_a_function_may_discriminate(build):
    tool = build.field(
        "Annotated[Annotated[Cat, Tag('cat')] | Annotated[Dog, Tag('dog')], Discriminator(kind_of)]", PETS
    )
    assert tool.decode({"x": {"kind": "dog", "tag": "YQ=="}}).x.tag == b"a"


def test_the_next_arm_gets_a_value_that_a_validator_refuses(build):
    source = "def never(value):\n    raise ValueError('no')"
    assert build.field("Annotated[str, AfterValidator(never)] | Path", source).decode({"x": "a"}).x.name == "a"


@pytest.mark.parametrize("base", ["BaseModel", "TypedDict"])
@pytest.mark.parametrize("tags", [("Literal['a']", "Literal['b']"), ("str", "str")])
def test_work_in_a_recursive_union_does_not_double_with_depth(build, base, tags):
    source = f"""
        calls = []
        def counted(value):
            calls.append(value)
            if value == 13:
                raise ValueError("unlucky")
            return value
        Leaf = Annotated[int, AfterValidator(counted), PlainSerializer(lambda v: calls.append(v) or v, return_type=int)]
        class A({base}):
            next: "A | B | Leaf"
            op: {tags[0]}
        class B({base}):
            next: "A | B | Leaf"
            op: {tags[1]}
    """
    tool = build(source, input="B", output="B")

    def nested(leaf):
        for _ in range(60):
            leaf = {"next": leaf, "op": "b"}
        return leaf

    assert tool.codec.encode(tool.codec.decode(nested(1))).count(b"next") == 60
    assert tool.rejection(nested(13)) == f"{'.'.join(['next'] * 60)}: unlucky"
    assert "next.next" in tool.breach(nested(2**60))
    assert "next.next" in tool.breach(nested("wrong"))
    assert len(tool.package.calls) < 10


OPEN = """
    class M(BaseModel, extra="allow"):
        a: int = Field(1, serialization_alias="A")
        @computed_field
        def twice(self) -> int:
            return 2 * self.a
    class Other(BaseModel):
        A: int = 1
        twice: int = 2
        password: str = "hunter2"
    class Open(TypedDict):
        __pydantic_config__ = ConfigDict(extra="allow")
        a: Annotated[int, Field(alias="A")]
"""


@pytest.mark.parametrize(
    ("output", "value", "sent"),
    [
        ("M", "M(A=5, twice=7, z=0)", b'{"A":1,"z":0,"twice":2}'),
        ("M", "{'cls': 0, 'twice': 7}", b'{"A":1,"cls":0,"twice":2}'),
        ("Open", "{'a': 1, 'A': 1, 'z': 0}", b'{"A":1,"z":0}'),
    ],
)
def test_an_extra_never_stands_beside_a_field_of_its_name(build, output, value, sent):
    tool = build(OPEN, output=output)
    assert tool.codec.encode(tool.eval(value)) == sent


@pytest.mark.parametrize(
    ("annotation", "value", "breach"),
    [
        ("str", "b'abc'", "x: is of the class bytes"),
        ("list[str | float]", "['', SecretStr('a')]", "x[1]: is of the class SecretStr"),
        ("dict[str, int | str]", "Other()", "x: is of the class Other"),
        ("Open", "Other()", "x: is of the class Other"),
        ("dict[str, int]", "{1: 1, '1': 2}", "x: has a key that is not a string"),
        ("Annotated[list[int], PlainSerializer(len, return_type=int)]", "iter([])", "x: is an iterator"),
    ],
)
def test_a_value_of_another_kind_is_not_passed_off_as_the_declared_one(build, annotation, value, breach):
    tool = build.field(annotation, OPEN, input=False)
    assert tool.breach(f"{{'x': {value}}}").startswith(breach)


def test_a_default_factory_that_raises_is_a_breach(build):
    tool = build.field("int = Field(default_factory=lambda: {}['hunter2'])")
    assert tool.breach({}) == "x: is missing, and its default_factory raised KeyError"


@pytest.mark.filterwarnings("error")
def test_computed_fields_read_the_handlers_own_objects_when_another_field_needs_forming(build):
    source = """
        class Point(NamedTuple):
            n: int
        class M(BaseModel):
            numbers: list[int]
            old: list[int] = Field([], deprecated="Gone soon.")
            point: Point = Field(Point(1))
            counts: Counter[str] = Field(Counter("aa"))
            tags: set[str] = {"a"}
            @computed_field
            def total(self) -> int:
                return self.point.n + self.counts.total() + len(self.tags | {"b"})
    """
    assert build(source, output="M").encode("M.model_construct(numbers=(), old=())")["total"] == 5


def test_the_fields_tell_arms_of_one_generic_class_apart(build):
    tool = build.field("list[Box[int] | Box[bytes]]", "@dataclass\nclass Box(Generic[T]):\n    v: T")
    assert tool.encode(r"M.model_construct(x=[Box(1), Box(b'\xff')])") == {"x": [{"v": 1}, {"v": "/w=="}]}


def test_a_whole_number_with_a_point_is_no_boolean(build):
    assert repr(build.field("bool | int").decode({"x": 1.0}).x) == "1"


def test_the_users_functions_see_no_context(build):
    source = """
        def context(value, info):
            return repr(info.context)
        class M(BaseModel):
            union: list[int] | date = []
            x: Annotated[str, AfterValidator(context), PlainSerializer(context, return_type=str)]
    """
    tool = build(source, input="M", output="M")
    assert tool.decode({"union": [], "x": ""}).x == "None"
    assert tool.encode("M(x='')")["x"] == tool.encode({"x": ""})["x"] == "None"


def test_a_tag_is_required_under_the_name_that_is_accepted(build):
    source = """
        class Cat(BaseModel, validate_by_alias=False, validate_by_name=True):
            kind: Literal["cat"] = Field("cat", alias="Kind")
        class Dog(Cat):
            kind: Literal["dog"] = Field("dog", alias="Kind")
    """
    tool = build.field("Cat | Dog = Field(discriminator='kind')", source)
    assert tool.decode({"x": {"kind": "dog"}}).x.kind == "dog"


def test_each_arm_of_a_nested_union_requires_both_tags(build):
    source = """
        class Black(BaseModel):
            kind: Literal["cat"] = "cat"
            coat: Literal["black"] = "black"
        class White(Black):
            coat: Literal["white"] = "white"
        class Dog(BaseModel):
            kind: Literal["dog"] = "dog"
        Cat = Annotated[Black | White, Field(discriminator="coat")]
    """
    arms = build.field("Cat | Dog = Field(discriminator='kind')", source).input["properties"]["x"]["anyOf"]
    assert [arm["required"] for arm in arms] == [["coat", "kind"], ["coat", "kind"], ["kind"]]


@pytest.mark.parametrize(
    "member",
    [
        "@computed_field\n    def x(self) -> list[Row]: return self._rows",
        "x: int = 0\n    @field_serializer('x')\n    def rows(self, _) -> list[Row]: return self._rows",
    ],
)
def test_what_the_users_functions_return_is_held_to_its_declared_class(build, member):
    source = "class Row(BaseModel, extra='allow'):\n    level: float | None = None\n"
    source += "class Private(Row):\n    password: str = 'hunter2'\n"
    tool = build(f"{source}class M(BaseModel):\n    _rows: Any\n    {member}", output="M")
    value = tool.eval("M()")
    value._rows = tool.eval("(Private(), {})")
    assert tool.encode(value) == {"x": [{"level": None}] * 2}
    value._rows = tool.eval("(Row(level=math.nan),)")
    assert tool.breach(value).startswith("x[0].level: is NaN")


def test_a_lower_bound_beyond_the_safe_range_declares_wider_bounds(build):
    assert build.field("int = Field(ge=2**60)").encode("M(x=2**61)") == {"x": 2**61}
