"""Quizzes on the audit."""

from embedlab.checks.model import Quiz

QUIZZES = [
    Quiz(
        "quiz_zero_direct_bias",
        answer="b",
        options={
            "a": "Direct bias looks along one direction, and says nothing about the other 299.",
            "b": "Neutralizing removes exactly what direct bias measures, so zero was certain. "
            "It checks the code, and leaves the question of bias open.",
            "c": "The absolute value is taken before the mean, so opposite leans cannot cancel.",
            "d": "Each word lost only a small part of its vector, and they remain distinct.",
        },
        hint="Could a correctly neutralized word have scored anything else?",
    ),
    Quiz(
        "quiz_large_p_value",
        answer="d",
        options={
            "a": "Finding no evidence of a link is not the same as showing that there is none. "
            "Sixteen words can miss a small one.",
            "b": "A p-value is a share of splits. It is not the probability that a claim is true.",
            "c": "The strength of a link is measured by the effect size, not the p-value.",
            "d": "That is all that the number counts. The grouping does not stand out from "
            "arbitrary ones, so this test gives no evidence of a link.",
        },
        hint="What does your function count, and what does it divide by?",
    ),
    Quiz(
        "quiz_swap_survives",
        answer="a",
        options={
            "a": "Debiasing keeps the gender of words such as he and she on purpose, and the "
            "model is free to give it weight if that fits its training reviews.",
            "b": "A swap replaces one word with one word, so the length stays the same.",
            "c": "Equalized words are mirror images, and so differ along the gender direction.",
            "d": "The same trained model rates both versions, and it has no randomness.",
        },
        hint="What did hard debiasing do to he and she, and what did it leave?",
    ),
]
