"""Quizzes on similarity and analogies."""

from embedlab.checks.model import Quiz

QUIZZES = [
    Quiz(
        "quiz_cosine_scale",
        answer="c",
        options={
            "a": "The dot product triples, but so does the length that it is divided by.",
            "b": "The length in the denominator triples, but so does the dot product above it.",
            "c": "Stretching a vector does not turn it, and the cosine measures only the angle.",
            "d": "The cosine is 1 only if both point the same way, and stretching turns neither.",
        },
        hint="Put 3u in place of u in the formula, above the line and below it.",
    ),
    Quiz(
        "quiz_close_opposites",
        answer="a",
        options={
            "a": "Vectors are learned from context, and opposites fit the same sentences: "
            "'the soup was good', 'the soup was bad'.",
            "b": "The cosine keeps its sign. Vectors that point opposite ways score −1.",
            "c": "Frequency can affect a vector's length, but the cosine divides lengths out.",
            "d": "No labels were used. The vectors were learned from plain text.",
        },
        hint="Which words could fill the gap in 'the soup was ___'?",
    ),
    Quiz(
        "quiz_analogy_shortcut",
        answer="d",
        options={
            "a": "The score cannot show that: a method that never takes the step does as well.",
            "b": "The step may well be useful. These questions are too easy to tell either way.",
            "c": "They are separate words with separate vectors, which lie close together.",
            "d": "The shortcut never sees a or b, so being c's nearest neighbour is enough. "
            "A score means little until you know what a simpler method gets.",
        },
        hint="Which of the three given words does the shortcut look at?",
    ),
]
