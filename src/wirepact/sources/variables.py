"""`${VAR}`: a value that is read from the environment, so that it is stored nowhere."""

import os
import re

_REFERENCE = re.compile(r"\$(\$?)\{([A-Za-z_][A-Za-z0-9_]*)\}")


def variables_in(template: str) -> list[str]:
    """The names that the text refers to. `$${VAR}` refers to none."""
    return [name for escape, name in _REFERENCE.findall(template) if not escape]


def unset_in(template: str) -> list[str]:
    """Those that have no value. An empty one is what CI gives for a secret that it withholds."""
    return [name for name in variables_in(template) if not os.environ.get(name)]


def expanded(template: str) -> str:
    """The text with its variables filled in."""
    return _REFERENCE.sub(lambda found: found[0][1:] if found[1] else os.environ[found[2]], template)
