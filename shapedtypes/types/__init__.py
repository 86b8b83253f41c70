"""Interned types and attributes, their builders, and shape algebra. `shapedtypes` itself exports the public part."""
