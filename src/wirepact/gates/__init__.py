"""The gates: each gathers its checks into one report."""
