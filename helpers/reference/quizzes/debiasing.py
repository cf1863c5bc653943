"""Quizzes on bias and hard debiasing."""

from embedlab.checks.model import Quiz

QUIZZES = [
    Quiz(
        "quiz_bias_meaning",
        answer="b",
        options={
            "a": "That is the bias of the bias-variance trade-off. Vectors can fit their text "
            "very well and still carry its stereotypes.",
            "b": "The vectors reflect how people write about gender, ethnicity, age and more.",
            "c": "That is the b of a layer's xW + b, which only shares the name.",
            "d": "Rare words do get noisier vectors, but that is not what debiasing addresses.",
        },
        hint="Which of these could treat a job applicant unfairly?",
    ),
    Quiz(
        "quiz_bias_dimensions",
        answer="d",
        options={
            "a": "Averaging the words keeps what they share, such as being people. "
            "Only subtracting cancels that.",
            "b": "Ten differences average to one vector. It takes the SVD to get several.",
            "c": "Gender has no coordinate of its own. The direction mixes all 300.",
            "d": "The mean difference is one direction, and 299 are left at right angles to it. "
            "With the SVD you could take k directions and leave 300 − k.",
        },
        hint="What shape does bias_direction return, and what does it do with each pair?",
    ),
    Quiz(
        "quiz_which_to_neutralize",
        answer="a",
        options={
            "a": "Removing gender from grandmother would damage its meaning. Any lean in doctor "
            "came from how people write, so removing it is a correction.",
            "b": "The size of the lean does not decide. Here grandmother leans much further.",
            "c": "Frequency plays no part. He and she are very common, and both are spared.",
            "d": "A definitional word is spared even if it has no partner to be equalized with.",
        },
        hint="Write a dictionary definition of each word. Which would lose part of its meaning?",
    ),
    Quiz(
        "quiz_why_equalize",
        answer="c",
        options={
            "a": "Neutralizing leaves none of it, and equalizing does not move babysitter.",
            "b": "The direction is found first. Both neutralizing and equalizing rely on it.",
            "c": "Neutralizing moved only babysitter. Until the pair are mirror images, "
            "one of them can still be nearer to it.",
            "d": "The pair keep their gender, in equal and opposite amounts.",
        },
        hint="Which words has neutralizing moved, and which has it left where they were?",
    ),
]
