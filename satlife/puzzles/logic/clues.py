"""Clues and questions written as short English sentences.

A clue is two terms with a relation between them. Every other word must be one that is known to
carry no meaning, so a sentence that says more than this grammar can is refused, not misread.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from satlife.errors import InputError, quoted
from satlife.puzzles.logic.puzzle import Category, Clue, Question, Relation, Term, Value

LONGEST_SENTENCE = 40  # words

Words = tuple[str, ...]


@lru_cache(maxsize=256)
def words_of(text: str) -> Words:
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")
    text = re.sub(r"n't\b", " not", re.sub(r"'s\b", "", text))
    text = re.sub(r"\bthe\s+one\s+who\b", "who", text)
    text = text.replace("!=", " not ").replace("\u2260", " not ")
    return tuple(re.findall(r"\w+|[^\w\s\"'\u2018\u201c\u201d.,;:?-]", text))


_FILLERS = frozenset(
    words_of(
        "= a an the is are does do in at of to on as with who house home same person man woman "
        "owner keeper smoker drinker live lives stand stands sit sits has have own owns keep keeps "
        "drink drinks drunk smoke smokes smoked eat eats play plays drive drives wear wears like "
        "likes prefer prefers rear rears grow grows painted living"
    )
)
_DIRECTLY = ("directly", "immediately", "just")
_SOMEWHERE = ("somewhere", "anywhere")
# The relation that the words name, and whether they name its terms in reverse.
_PHRASES: dict[Words, tuple[Relation, bool]] = {
    (): (Relation.SAME, False),
    **{
        words_of(phrase): (Relation.NEXT_TO, False)
        for phrase in ("next", "next door", "beside", "adjacent", "neighbour", "neighbor")
    },
    **{
        (adverb, side): (relation, side == "right")
        for adverbs, relation in (
            (_DIRECTLY, Relation.DIRECTLY_LEFT),
            (_SOMEWHERE, Relation.SOMEWHERE_LEFT),
        )
        for adverb in adverbs
        for side in ("left", "right")
    },
}
_RELATING = frozenset(["not"]).union(*_PHRASES)
_KNOWN = _FILLERS | _RELATING
_ORDINALS = words_of("first second third fourth fifth sixth seventh eighth ninth tenth")
_FORMS = (
    "A clue is 'X is Y', 'X is not Y', 'X is in house 3', 'X is next to Y', "
    "'X is directly left of Y' or 'X is somewhere left of Y'"
)


class _Mention(NamedTuple):
    start: int
    end: int
    term: Term


class Vocabulary:
    """Every way to name a value or a house of one puzzle."""

    def __init__(self, categories: Sequence[Category]) -> None:
        self._houses = len(categories[0].values)
        self._terms: dict[Words, set[Term]] = defaultdict(set)
        for name, values in categories:
            for value in values:
                for alias in (value, f"{name} {value}", f"{value} {name}"):
                    self._terms[words_of(alias)].add(Value(name, value))
        for house, alias in self._house_names():
            self._terms[words_of(alias)].add(house)
        self._words = {word for alias in self._terms for word in alias}
        # A word that is a value here carries meaning, unless it is the article.
        self._fillers = {w for w in _FILLERS if w == "a" or (w,) not in self._terms}

    def _house_names(self) -> Iterable[tuple[int, str]]:
        numbers = range(1, self._houses + 1)
        adjectives = [*zip(numbers, _ORDINALS, strict=False), (1, "leftmost")]
        adjectives += [(self._houses, "last"), (self._houses, "rightmost")]
        if self._houses % 2:
            adjectives += [(self._houses // 2 + 1, word) for word in ("middle", "centre", "center")]
        for noun in ("house", "position"):
            yield from ((house, f"{noun} {house}") for house in numbers)
            yield from ((house, f"{adjective} {noun}") for house, adjective in adjectives)

    def clue(self, text: str) -> Clue:
        words = _sentence(text)
        mentions = self._mentions(words)
        readings: dict[int, set[Clue]] = defaultdict(set)
        for first, second in combinations(mentions, 2):
            if clue := self._reading(words, first, second):
                # Longer names win: "Blue Master" over "blue", "house 3" over an age of 3.
                readings[first.end - first.start + second.end - second.start].add(clue)
        if not readings:
            raise InputError(f"cannot read {quoted(text, 100)}: {self._cause(words, mentions)}")
        best = readings[max(readings)]
        if len(best) > 1:
            terms = [{clue.first, clue.second} for clue in best]
            raise _ambiguous(text, set.union(*terms) - set.intersection(*terms) or terms[0])
        return best.pop()

    def question(self, text: str) -> Question:
        mentions = self._mentions(_sentence(text))
        subjects = {
            mention.term
            for mention in mentions
            if not any(_strictly_inside(mention, other) for other in mentions)
        }
        if len(subjects) != 1 or _RELATING.intersection(_unnamed(words_of(text), mentions)):
            raise InputError(
                f"cannot answer {quoted(text, 100)}: a question names one value or house, "
                "as in 'Who keeps the fish?', and is answered with that house"
            )
        return Question(text, subjects.pop())

    def _reading(self, words: Words, first: _Mention, second: _Mention) -> Clue | None:
        between = words[first.end : second.start]
        # "Ann's pet is the cat" may name the category of either term, and no other.
        values = [term for term in (first.term, second.term) if isinstance(term, Value)]
        categories = {word for value in values for word in words_of(value.category)}
        fillers = self._fillers | {w for w in categories - _RELATING if (w,) not in self._terms}
        if not between or not fillers.issuperset(words[: first.start] + words[second.end :]):
            return None
        phrase = tuple(word for word in between if word not in fillers)
        negated = phrase[:1] == ("not",)
        if phrase[negated:] not in _PHRASES:
            return None
        relation, reverse = _PHRASES[phrase[negated:]]
        left, right = (second, first) if reverse else (first, second)
        return Clue(left.term, relation, right.term, negated)

    def _mentions(self, words: Words) -> list[_Mention]:
        return [
            _Mention(start, end, term)
            for start, end in combinations(range(len(words) + 1), 2)
            for term in self._terms.get(words[start:end], ())
        ]

    def _cause(self, words: Words, mentions: list[_Mention]) -> str:
        others = [word for word in _unnamed(words, mentions) if word not in _FILLERS]
        for word in others:
            if word.isdigit():
                return f"write a position as 'house 1' to 'house {self._houses}'"
            if word in ("middle", "centre", "center") and not self._houses % 2:
                return f"a row of {self._houses} houses has no middle one"
            if word not in _KNOWN and word not in self._words:
                close = get_close_matches(word, sorted(self._words), 1, cutoff=0.75)
                advice = f"Did you mean {quoted(close[0])}?" if close else _FORMS
                return f"{quoted(word)} is neither a value nor a word of a clue. {advice}"
        if others in (["left"], ["right"]):
            return f"say 'directly {others[0]} of' or 'somewhere {others[0]} of'; puzzles differ"
        return f"it is not two values with a relation between them. {_FORMS}"


def _sentence(text: str) -> Words:
    words = words_of(text)
    if len(words) > LONGEST_SENTENCE:
        raise InputError(f"the sentence is too long: the limit is {LONGEST_SENTENCE} words")
    return words


def _unnamed(words: Words, mentions: list[_Mention]) -> list[str]:
    named = {index for mention in mentions for index in range(mention.start, mention.end)}
    return [word for index, word in enumerate(words) if index not in named]


def _strictly_inside(inner: _Mention, outer: _Mention) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and inner[:2] != outer[:2]


def _ambiguous(text: str, terms: set[Term]) -> InputError:
    names = sorted(quoted(f"house {t}" if isinstance(t, int) else " ".join(t)) for t in terms)
    return InputError(
        f"{quoted(text, 100)} can be read in more than one way; "
        f"put the category before the value: {' or '.join(names[:4])}"
    )
