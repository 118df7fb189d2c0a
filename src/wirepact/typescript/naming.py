"""Which types are declared, and under what names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from wirepact.typescript.merging import same_types
from wirepact.typescript.nodes import Definition
from wirepact.typescript.quoting import RESERVED, identifier

TOOLS = "Tools"

# The first role in which an exported type occurs gives it its plain name. Other shapes of it take these suffixes.
_SUFFIXES = {"output": "", "input": "AsInput", "export": "AsOutput"}

Group = list[Definition]
"""The occurrences of one type."""


class Names:
    """`declared` has one definition for each name. A definition that has no name is written inline."""

    def __init__(self, definitions: Sequence[Definition], exported: Iterable[str]) -> None:
        self.declared: dict[str, Definition] = {}
        self._names: dict[Definition, str] = {}
        self._taken = {TOOLS}
        self._clashes: Counter[str] = Counter()
        # A name that needs no change is claimed first, so that no changed one can take it.
        by_need = sorted(exported, key=lambda name: (_spelt(name) != name, name))
        self.exported = {name: self._claim(name) for name in by_need}

        namesakes: dict[tuple[bool, str], list[Group]] = defaultdict(list)
        for group in same_types(definitions):
            namesakes[group[0].is_exported, group[0].name].append(group)
        for (is_exported, name), groups in sorted(namesakes.items(), key=lambda item: _precedence(item[1][0][0])):
            if is_exported:
                self._name_shapes(name, groups)
            else:
                self._name_strangers(name, groups)

    def of(self, definition: Definition) -> str | None:
        return self._names.get(definition)

    def _name_shapes(self, name: str, groups: list[Group]) -> None:
        """Each role's commonest shape is declared. Any other comes of an edit, and is shown where it occurs."""
        plain = self.exported[name]
        for role, suffix in _SUFFIXES.items():
            counts = [sum(definition.origin.role == role for definition in group) for group in groups]
            commonest = groups[counts.index(max(counts))]
            if any(counts) and commonest[0] not in self._names:
                self._declare(commonest, self._claim(name + suffix) if plain in self.declared else plain)
        for group in groups:
            if group[0] not in self._names and not all(definition.can_inline for definition in group):
                self._declare(group, self._claim(name))

    def _name_strangers(self, name: str, groups: list[Group]) -> None:
        """Where different types want one name, none gets it, lest it pass from one to another as tools come and go."""
        for group in groups:
            owner = group[0].origin.name
            is_contested = len(groups) > 1 or _spelt(name) in self._taken
            self._declare(group, self._claim(owner + name if is_contested and not name.startswith(owner) else name))

    def _declare(self, group: Group, name: str) -> None:
        self.declared[name] = group[0]
        self._names.update(dict.fromkeys(group, name))

    def _claim(self, wish: str) -> str:
        name = stem = _spelt(wish)
        while name in self._taken:
            self._clashes[stem] += 1
            name = f"{stem}{self._clashes[stem] + 1}"
        self._taken.add(name)
        return name


def _spelt(wish: str) -> str:
    name = identifier(wish)
    return f"{name}_" if name in RESERVED or name == TOOLS else name


def _precedence(definition: Definition) -> tuple[bool, bool, str]:
    """Exported types choose first, then tools' own inputs and outputs, then what is inside those."""
    return not definition.is_exported, definition.name != definition.origin.name, definition.name
