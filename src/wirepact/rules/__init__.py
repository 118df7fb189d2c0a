"""The rules that one catalog is held to: the root-tool contract, the specification, and what hosts accept."""
