"""Typed Python contracts: the only code that looks at Python types. It gives schemas and codecs."""
