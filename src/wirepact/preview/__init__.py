"""`wirepact dev`: watch a project, rebuild what a save touches, and show it in a page.

`watching` reports saves to the `session`, which runs the user's code in `children` (whose side is `worker`) and
posts the outcome on the `board`. `web` sends the board to the page, and passes the page's requests to `actions`.
`running` ties them together. The page's source is in page/, at the top of the repository.
"""
