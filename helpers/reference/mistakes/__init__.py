"""Known wrong answers, as edits to the solutions: one module per notebook, with `MISTAKES`."""
