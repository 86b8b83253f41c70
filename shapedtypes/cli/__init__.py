"""The two commands: `shapedtypes-opt` and `shapedtypes-run`."""
