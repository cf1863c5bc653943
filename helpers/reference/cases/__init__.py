"""Each exercise's cases and hints: one module per notebook, listing `EXERCISES`."""
