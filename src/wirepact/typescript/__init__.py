"""The one TypeScript renderer: a catalog in, `contracts.ts` out.

`translation` turns schemas into definitions made of `nodes`, `merging` finds the definitions that are the same type,
`naming` says which are declared and as what, and `printer` writes them.
"""

from wirepact.typescript.module import render_typescript, typescript_by_tool

__all__ = ["render_typescript", "typescript_by_tool"]
