- id: wirepact-static
  name: wirepact check --static
  description: Check def_root_tool calls against the root-tool contract, without running them.
  # A commit may well touch no file that defines a tool.
  entry: wirepact check --static --ignore no-tools
  language: python
  types: [python]

- id: wirepact-check
  name: wirepact check
  description: Check files of MCP tool definitions.
  entry: wirepact check
  language: python
  files: (^|/)tools\.json$

- id: wirepact-validate
  name: wirepact validate
  description: Fail when generated files have drifted, or a tool breaks a rule.
  # It imports the project's contracts, so it runs in the project's own environment.
  entry: wirepact validate
  language: system
  pass_filenames: false
  always_run: true
