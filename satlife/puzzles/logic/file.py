"""Reading logic-grid files: categories, then clues and questions, one to a line."""

from __future__ import annotations

import re

from satlife.errors import InputError, quoted, within
from satlife.puzzles.lines import check_version, without_comment
from satlife.puzzles.logic.clues import Vocabulary, words_of
from satlife.puzzles.logic.puzzle import Category, Puzzle

MOST_HOUSES = 30
MOST_CATEGORIES = 30
MOST_SENTENCES = 2000
LONGEST_NAME = 60

_HEADINGS = ("categories", "clues", "question", "questions")
_COLON = re.compile(r"((?<![0-9]):|:(?![0-9]))")  # not the one in 10:30
_LIST_MARK = re.compile(r"^(?:[-*\u2022\u2013]|\(?[0-9]{1,4}[.)])\s+")


def parse_puzzle(text: str) -> Puzzle:
    categories: list[Category] = []
    sentences: list[tuple[int, str]] = []
    for number, written in enumerate(text.split("\n"), 1):
        line = _LIST_MARK.sub("", " ".join(without_comment(written).split()))
        key, colon, rest = map(str.strip, [*_COLON.split(line, maxsplit=1), "", ""][:3])
        with within(f"line {number}"):
            if colon and key.lower() == "version":
                check_version(rest)
            elif colon and key.lower() not in _HEADINGS:
                categories.append(_category(key, rest, categories))
            elif sentence := (rest if colon else line):
                sentences.append((number, sentence))
            if len(sentences) > MOST_SENTENCES:
                raise InputError(f"too many clues: the limit is {MOST_SENTENCES}")
    if not categories:
        raise InputError("there are no categories; add a line such as 'colour: red, green, blue'")
    vocabulary = Vocabulary(categories)
    clues, questions = [], []
    for number, sentence in sentences:
        with within(f"line {number}"):
            if sentence.endswith("?"):
                questions.append(vocabulary.question(sentence))
            else:
                clues.append(vocabulary.clue(sentence))
    return Puzzle(tuple(categories), tuple(clues), tuple(questions))


def _category(name: str, listed: str, earlier: list[Category]) -> Category:
    listed = listed.removesuffix(".").strip("[]").rstrip(",; ")
    values = [value.strip(" \"'\u2018\u2019\u201c\u201d") for value in re.split("[,;]", listed)]
    if len(values) < 2:
        raise InputError(
            f"the category {quoted(name)} needs two or more values with commas between them "
            "(a line with a colon is a category; start a title with #)"
        )
    if len(values) > MOST_HOUSES or len(earlier) == MOST_CATEGORIES:
        raise InputError(
            f"the puzzle is too large: the limits are {MOST_HOUSES} houses "
            f"and {MOST_CATEGORIES} categories"
        )
    for text in (name, *values):
        if not words_of(text):
            raise InputError("a category or one of its values has no name")
        if len(text) > LONGEST_NAME or not text.isprintable():
            raise InputError(f"a name is up to {LONGEST_NAME} printable characters: {quoted(text)}")
    if any(words_of(name) == words_of(other.name) for other in earlier):
        raise InputError(f"the category {quoted(name)} is given twice")
    spellings = [words_of(value) for value in values]
    for index, value in enumerate(values):
        if spellings[index] in spellings[:index]:
            raise InputError(f"the category {quoted(name)} holds {quoted(value)} twice")
    if earlier and len(values) != len(earlier[0].values):
        raise InputError(
            f"the category {quoted(name)} has {len(values)} values and {quoted(earlier[0].name)} "
            f"has {len(earlier[0].values)}; each needs one for every house"
        )
    return Category(name, tuple(values))
