"""JSON Schema as data: walking, references, bounds, validation and subset proofs."""
