"""The whole of `contracts.ts`: a declaration for each named type, and the `Tools` map."""

from typing import Any, Literal

from wirepact.catalog import MARKER, Catalog
from wirepact.typescript.docs import description_of
from wirepact.typescript.naming import TOOLS, Names
from wirepact.typescript.nodes import NEVER, NO_DOC, UNKNOWN, Definition, Doc, Node, Object, Origin, Property
from wirepact.typescript.printer import Printer
from wirepact.typescript.quoting import pascal_case
from wirepact.typescript.translation import Translation
from wirepact.typescript.widths import Widths

_TOOLS_DOC = Doc(f'Each tool\'s types, as `{TOOLS}[name]["input"]` and `{TOOLS}[name]["output"]`.')


def render_typescript(catalog: Catalog) -> str:
    """The text of `contracts.ts`. Each of the catalog's schemas must be within the bounds."""
    return _Module(catalog).text()


def typescript_by_tool(catalog: Catalog) -> dict[str, str]:
    """For each tool, the declarations that it reaches, as `contracts.ts` has them."""
    return _Module(catalog).text_by_tool()


class _Module:
    def __init__(self, catalog: Catalog) -> None:
        self._exported = catalog.extras.get("types", {})
        self._bindings = catalog.extras.get("bindings", {})
        self._definitions: list[Definition] = []
        self._roots: dict[str, list[Definition]] = {}
        self._tools = Definition(TOOLS, Origin("export", TOOLS), doc=_TOOLS_DOC)
        tools = {tool["name"]: tool for tool in catalog.tools if _has_name(tool)}
        entries = tuple(self._entry(name, tools[name]) for name in sorted(tools))
        self._tools.body = Object(entries, None)
        self._aliases = self._add_unreached_types()
        # Outputs first: the first occurrence of a type is the one whose comments are printed.
        self._definitions.sort(key=lambda definition: definition.origin.role != "output")
        self._names = Names(self._definitions, self._exported)
        self._printer = Printer(self._names, Widths(self._definitions))

    def text(self) -> str:
        declared = self._names.declared | self._alias_declarations()
        declarations = [self._printer.declaration(name, declared[name]) for name in sorted(declared)]
        return "\n\n".join([f"// {MARKER}", *declarations, self._printer.declaration(TOOLS, self._tools)]) + "\n"

    def text_by_tool(self) -> dict[str, str]:
        texts = {name: self._printer.declaration(name, each) for name, each in self._names.declared.items()}
        return {
            tool: "\n".join(f"{texts[name]}\n" for name in self._names_reached(roots))
            for tool, roots in self._roots.items()
        }

    def _names_reached(self, roots: list[Definition]) -> dict[str, None]:
        reached, seen = list(roots), set(roots)
        for definition in reached:
            reached += [used for used in dict.fromkeys(definition.uses) if used not in seen]
            seen.update(definition.uses)
        return dict.fromkeys(filter(None, map(self._names.of, reached)))

    def _entry(self, name: str, tool: dict[str, Any]) -> Property:
        stem = pascal_case(name)
        first = len(self._tools.uses)
        sides = (
            self._side("input", tool.get("inputSchema") or {}, f"{stem}Input"),
            self._side("output", tool.get("outputSchema"), f"{stem}Output"),
        )
        self._roots[name] = self._tools.uses[first:]
        return Property(name, Object(sides, None), True, Doc(description_of(tool)))

    def _side(self, role: Literal["input", "output"], schema: Any, name: str) -> Property:
        if not isinstance(schema, dict):
            return Property(role, NEVER if schema is False else UNKNOWN, True)
        translation = self._translate(schema, Origin(role, name))
        use: Node = len(self._tools.uses)
        self._tools.uses.append(translation.root)
        return Property(role, use, True, translation.doc_at_use(schema) if translation.root.is_exported else NO_DOC)

    def _translate(self, schema: dict[str, Any], origin: Origin) -> Translation:
        translation = Translation(schema, origin, self._exported)
        self._definitions += translation.definitions
        return translation

    def _add_unreached_types(self) -> dict[str, str]:
        """Translates the exported types that no tool reaches, and returns those that are aliases of others."""
        aliases = {}
        schemas = {name: entry["schema"] for name, entry in sorted(self._exported.items()) if "schema" in entry}
        reached = {definition.name for definition in self._definitions if definition.is_exported}
        for name, schema in schemas.items():
            title = schema.get("title")
            if not isinstance(title, str) or title not in self._exported:
                schema, title = schema | {"title": name}, name
            if title != name:
                aliases[name] = title
            if title not in reached:
                self._translate(schema, Origin("export", title))
                reached.add(title)
        return aliases

    def _alias_declarations(self) -> dict[str, Definition]:
        """An alias stands for the plain name, unless only inputs are bound to it."""
        input_shapes = {
            binding.get("input"): self._names.of(self._roots[tool][0])
            for tool, binding in self._bindings.items()
            if self._roots.get(tool)
        }
        outputs = {binding.get("output") for binding in self._bindings.values()}
        spelt, declarations = self._names.exported, {}
        for name, target in self._aliases.items():
            if spelt[name] not in self._names.declared:
                body = (name not in outputs and input_shapes.get(name)) or spelt[target]
                doc = Doc(description_of(self._exported[name]))
                declarations[spelt[name]] = Definition(name, Origin("export", name), body=body, doc=doc)
        return declarations


def _has_name(tool: Any) -> bool:
    return isinstance(tool, dict) and isinstance(tool.get("name"), str)
