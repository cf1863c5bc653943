"""Quiz answers and explanations: one module per notebook, listing `QUIZZES`."""
