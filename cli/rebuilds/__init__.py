"""Exporting only what has changed.

skipping   whether an input's outputs still hold
building   exporting those that do not, and recording it
ledger     those records, which lie beside the outputs
stamps     whether a file holds what it held
results    what became of an input, either way
"""
