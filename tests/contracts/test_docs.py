"""Documentation travels from the source to the schemas."""

SOURCE = '''
    from .base import Base

    class Mode(Enum):
        """How to run."""
        FAST = "fast"
        """Skips the checks."""
        #: Runs them all.
        SAFE = "safe"
        ODD = "odd"  # Private.

    Sku = TypeAliasType("Sku", str)
    """A stock number."""

    @dataclass
    class Bare:
        a: int

    class M(Base[int]):
        """First line.

            Indented.
        """
        # Private.
        a: int
        #: Two
        #: lines.
        b: str = "#: no"
        c: str = "é"  #: Trailing.
        d: Annotated[int, "A plain string."]
        e: int = Field(description="Field wins.")
        """Loses."""
        mode: Mode
        other_mode: Mode
        """This one's own."""
        sku: Sku
        bare: Bare
        again: str
'''
BASE = '''
    class Base(BaseModel, Generic[T]):
        """Not inherited."""
        inherited: T
        """From the base."""
        again: str
        """Declared twice."""
'''
VALUES = '- `"fast"`: Skips the checks.\n- `"safe"`: Runs them all.'


def test_descriptions(build):
    tool = build(SOURCE, input="M", modules={"base": BASE})
    assert tool.input["description"] == "First line.\n\nIndented."
    assert {name: field.get("description") for name, field in tool.input["properties"].items()} == {
        "inherited": "From the base.",
        "again": "Declared twice.",
        "a": None,
        "b": "Two\nlines.",
        "c": "Trailing.",
        "d": "A plain string.",
        "e": "Field wins.",
        "mode": f"How to run.\n\n{VALUES}",
        "other_mode": f"This one's own.\n\n{VALUES}",
        "sku": "A stock number.",
        "bare": None,
    }
    assert "Private" not in str(tool.catalog.document())


def test_a_typed_dict_inherits_its_fields_docs(build):
    source = '''
        class Base(TypedDict):
            a: int
            """From the base."""
        class M(Base): ...
    '''
    assert build(source, input="M").input["properties"]["a"]["description"] == "From the base."


def test_a_path_in_a_schema_leads_to_its_line(build):
    derived = build(SOURCE, input="M", modules={"base": BASE}).derived
    file, line = derived.locate("t", ("inputSchema", "properties", "bare", "properties", "a", "type"))
    assert (file.endswith("__init__.py"), line) == (True, 17)
    assert derived.locate("t", ("inputSchema", "properties", "inherited"))[0].endswith("base.py")
    assert derived.locate("t", ("inputSchema",))[1] == 19
    assert derived.locate("t", ("description",)) is None


def test_a_large_module_with_a_class_in_a_string(build):
    filler = "".join(f"\n\nclass Fake{n}:\n    pass" for n in range(2000))
    real = "".join(f"\n\nclass Real{n}:\n    a: int  #: No." for n in range(1000))
    source = f'TEXT = """{filler}"""{real}\n\nclass M(BaseModel):\n    a: int  #: Found.'
    tool = build(source, input="M")
    assert tool.input["properties"]["a"]["description"] == "Found."
    assert tool.derived.locate("t", ("inputSchema", "properties", "a"))[1] == source.count("\n") + 2
