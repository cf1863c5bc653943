"""The course's model-written word lists and analogy questions."""

import itertools
import tomllib
from dataclasses import dataclass
from typing import Any

from embedlab.data.bundled import FILES

Pair = tuple[str, str]
Question = tuple[str, str, str, str]


@dataclass(frozen=True)
class WordLists:
    """Words for finding, removing and measuring bias. Pairs are (male, female) or (old, young)."""

    gender_pairs: list[Pair]
    equalize_pairs: list[Pair]
    definitional_seeds: list[str]
    professions: list[str]
    swap_pairs: list[Pair]
    male_terms: list[str]
    female_terms: list[str]
    career: list[str]
    family: list[str]
    science: list[str]
    arts: list[str]
    age_pairs: list[Pair]
    age_probes: list[str]

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name} ({len(items)})" for name, items in vars(self).items())
        return f"<WordLists, model-written: {sizes}>"


def load_word_lists() -> WordLists:
    """Load the course's word lists. The bundled vectors know every word in them."""
    return WordLists(**_read("word_lists.toml"))


def load_analogies() -> dict[str, list[Question]]:
    """Load the course's questions by category: (a, b, c, d) reads "a is to b as c is to d"."""
    return {
        category: [first + second for first, second in itertools.permutations(pairs, 2)]
        for category, pairs in _read("analogies.toml").items()
    }


def _read(name: str) -> dict[str, list[Any]]:
    lists = tomllib.loads((FILES / name).read_text(encoding="utf-8"))
    return {
        key: [tuple(item.split(":")) if ":" in item else item for item in text.split()]
        for key, text in lists.items()
    }
