import json
import shutil

from support import ROOT, wirepact

EDITS = {
    "    text: str\n": "    query: str\n",
    "    sort: Sort = Sort.NAME\n": "    sort: Sort\n",
    "    quantity: int\n": "    quantity: str\n",
    "    address: str\n": '    address: str = ""\n\n\nclass Locker(BaseModel):\n    kind: Literal["locker"]\n',
    "Pickup | Delivery,": "Pickup | Delivery | Locker,",
    '    children: list["Category"] = []\n': '    children: list["Category"] = []\n    slug: str = ""\n',
}


def test_each_edit_of_the_contracts_is_one_finding_at_its_line(tmp_path):
    project = shutil.copytree(ROOT / "examples" / "shop", tmp_path / "shop")
    source = project / "src/shop/contracts/__init__.py"
    text = source.read_text(encoding="utf-8")
    for old, new in EDITS.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    source.write_text(text, encoding="utf-8")

    done = wirepact("diff", source.with_name("tools.json"), "--format", "json", cwd=project)

    assert done.returncode == 1, done.stderr
    findings = json.loads(done.stdout)["findings"]
    assert sorted((finding["rule"], finding["message"]) for finding in findings) == [
        # The root is a copy of the recursive type, so the schema has the field twice.
        ("field-added", "`children[].slug` is a new field."),
        ("field-added", "`slug` is a new field."),
        ("output-widened", '`handover` may now be an object whose `kind` is "locker".'),
        ("output-widened", "`lines[].quantity` was an integer, and is now a string."),
        (
            "parameter-removed",
            "`text` is no longer declared, so it is refused, and `query` is required; "
            "it was probably renamed to `query`.",
        ),
        ("parameter-required", "`sort` is now required."),
        ("safe-change", "`handover.address` is now optional."),
        ("safe-change", '`handover` now accepts an object whose `kind` is "locker".'),
    ]
    [retyped] = [finding for finding in findings if finding["path"][-1] == "quantity"]
    assert (project / retyped["file"], text.splitlines()[retyped["line"] - 1]) == (source, "    quantity: str")
