"""Titles that stand alone, from a count engine.

An archive has so few titles that a chain over them mostly makes a muddle. So many are drawn, and those with the
smoothest seams come first. A subject that no title has takes the place of a title's own.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from writealike.engines.archive import Archive
from writealike.engines.count.trie import START_NODE
from writealike.segmentation import JOINT, space_between
from writealike.text.tokens import START, join, tokenize
from writealike.text.words import Hashes, fold_word, fold_words, hash_pieces, hash_runs, word_span
from writealike.write.count.walker import Candidates, Walker

Tokens = list[str]

_WALKS, _TAKEN_A_BATCH = 600, 12
_PATIENCE = 12  # batches in a row that may give nothing
_LONGEST = 48  # tokens
_MOST_MENTIONS, _LONGEST_PHRASE = 1_000, 3
_MOST_WORDS = 1_000_000
_EDGE = np.array([1], np.uint64)  # stands for a title's start and its end

# What three words cost that no title has: if the archive has them, if they turn on a small word, and otherwise.
_FAMILIAR, _HINGED, _STRANGE = 0.5, 0.8, 1.6
_STRANGE_PAIR, _NEW_FRAME, _SAID_TWICE, _FRAGMENT, _ODD_LENGTH = 2.0, 1.2, 3.0, 3.0, 1.0
_OFF_THE_SUBJECT, _PART_OF_THE_SUBJECT = 20.0, 1.5
_USED, _CHANCE = 0.4, 0.5  # for each earlier title that had one of its words; and so that seeds differ


class Titles:
    def __init__(self, walker: Walker, archive: Archive, typed: str) -> None:
        self._walker, self._archive, self._typed = walker, archive, typed
        self._request, self._rng, self._wanted = walker.request, walker.rng, walker.guards.constraints
        self._fold = cache(fold_word)
        self._small = archive.style.small_words
        self._real = [tokenize(walker.engine.as_learned(a.title)) for a in archive.articles if a.title]
        self._real_words = [self._words(title) for title in self._real]
        self._real_text = "|".join(f" {' '.join(words)} " for words in self._real_words)
        self._real_runs = np.unique(hash_runs(np.concatenate([_with_edges(words) for words in self._real_words]), 3))
        self._real_frames = set(map(self._frame, self._real))
        self._usual_length = np.percentile([len(words) for words in self._real_words], (25, 90))

    def find(self) -> Iterator[str]:
        seen, used = set[str](), Counter[str]()
        waiting: list[tuple[float, float, str, list[str]]] = []
        for table in self._walker.engine.tables("title"):
            sampler, failures = self._walker.sampler(table), 0
            while failures < _PATIENCE:
                walks = self._walker.walk(sampler, np.full(_WALKS, START_NODE, np.int32), longest=_LONGEST)
                batch = Candidates.of(self._walker.engine, walks.tokens)
                drawn = map(str.strip, batch.texts(batch.well_formed(after_word=False)))
                texts = [text for text in dict.fromkeys(map(self._fitted, drawn)) if text not in seen]
                seen.update(texts)
                for text in texts:
                    cost = self._cost(tokens := tokenize(self._typed + text))
                    heapq.heappush(waiting, (cost, cost, text, self._topic_words(tokens)))
                failures, taken = failures + 1, 0
                worst = _OFF_THE_SUBJECT if failures < _PATIENCE // 3 else math.inf
                while waiting and taken < _TAKEN_A_BATCH and waiting[0][0] < worst:
                    known, cost, text, topics = heapq.heappop(waiting)
                    # Its words may have been used since it was ranked.
                    if (now := cost + _USED * sum(used[word] for word in topics)) > known:
                        heapq.heappush(waiting, (now, cost, text, topics))
                    elif line := self._request.admit_line(text, self._typed):
                        used.update(topics)
                        failures, taken = 0, taken + 1
                        yield line

    def _words(self, tokens: Tokens) -> list[str]:
        return list(filter(None, map(self._fold, tokens)))

    def _topic_words(self, tokens: Tokens) -> list[str]:
        return [word for word in self._words(tokens) if word not in self._small]

    def _frame(self, tokens: Tokens) -> str:
        """A title's grammar: its small words and punctuation, with a blank for each topic."""
        frame = [self._fold(token) + _closing_marks(token) for token in tokens]
        for topic in reversed(self._topics(tokens)):
            frame[topic] = ["_" + _closing_marks(tokens[topic.stop - 1])]
        return " ".join(frame)

    def _cost(self, tokens: Tokens) -> float:
        words, topics, subject = self._words(tokens), self._topic_words(tokens), self._request.subject
        hashes = _with_edges(words)
        threes = hash_runs(hashes, 3)
        hinged = np.where([word in self._small for word in words], _HINGED, _STRANGE)
        seams = np.where(_holds(self._archive_runs[3], threes), _FAMILIAR, hinged) * ~_holds(self._real_runs, threes)
        is_fragment = f" {' '.join(words)} " in self._real_text or words == fold_words(self._wanted.include)
        held = float(np.mean((subject.words[:, None] == hashes).any(axis=1))) if subject else 1.0
        return float(
            seams.sum()
            + _STRANGE_PAIR * np.count_nonzero(~_holds(self._archive_runs[2], hash_runs(hashes[1:-1], 2)))
            + _SAID_TWICE * (len(topics) - len(set(topics)))
            + _FRAGMENT * (is_fragment or not topics)
            + _NEW_FRAME * (self._frame(tokens) not in self._real_frames)
            + _ODD_LENGTH * (not self._usual_length[0] <= len(words) <= self._usual_length[1])
            + (_PART_OF_THE_SUBJECT * (1 - held) if held else _OFF_THE_SUBJECT)
            + _CHANCE * self._rng.random()
        )

    @cached_property
    def _archive_runs(self) -> dict[int, Hashes]:
        words = self._archive.corpus.words()[-_MOST_WORDS:]
        return {size: np.sort(np.append(hash_runs(words, size), _EDGE)) for size in (2, 3)}

    def _fitted(self, title: str) -> str:
        """What goes on from the typed opening, with the subject, the phrase and the ending worked in."""
        tokens, wanted, subject = tokenize(title), self._wanted, self._request.subject
        if subject and not subject.is_in(hash_pieces(tokens)):
            tokens = self._about(tokens)
        if wanted.missing_phrase and wanted.phrase and not wanted.phrase.is_in(join(tokens)):
            tokens = self._with(tokens, self._any(self._topics(tokens) or [slice(0, 0)]), tokenize(wanted.include))
        if wanted.end:
            tokens = tokens[: self._cut(tokens, tokenize(wanted.end)[0], 0)]
        if self._typed:
            tokens = tokens[self._cut(tokens, tokenize(self._typed)[-1], 1) :]
        text = join(tokens).strip()
        if wanted.end:
            text += space_between(text, wanted.end) * bool(text) + wanted.end
        return space_between(self._typed, text) + text if self._typed else text

    def _cut(self, tokens: Tokens, typed: str, offset: int) -> int:
        """Where typed words take over: at the word that they share, or else at some edge of a topic."""
        shared = [at + offset for at, token in enumerate(tokens) if self._fold(token) == self._fold(typed)]
        edges = [edge for topic in self._topics(tokens) for edge in (topic.start, topic.stop)]
        return self._any(shared or edges or [0])

    def _topics(self, tokens: Tokens) -> list[slice]:
        """The runs of words between small words and punctuation."""
        topics, start = [], 0
        for at, token in enumerate(tokens):
            if self._is_hinge(token):
                start = at + 1
            elif at + 1 == len(tokens) or self._is_hinge(tokens[at + 1]) or _closing_marks(token):
                topics.append(slice(start, at + 1))
                start = at + 1
        return topics

    def _is_hinge(self, token: str) -> bool:
        return not (word := self._fold(token)) or word in self._small

    def _setting(self, tokens: Tokens, topic: slice) -> tuple[str, str]:
        """The small words on either side of a topic, or "" where a clause begins or ends."""
        opens = not topic.start or _closing_marks(tokens[topic.start - 1])
        closes = topic.stop == len(tokens) or _closing_marks(tokens[topic.stop - 1])
        return "" if opens else self._fold(tokens[topic.start - 1]), "" if closes else self._fold(tokens[topic.stop])

    def _about(self, tokens: Tokens) -> Tokens:
        """With one topic given over to a phrase on the subject, from the same setting if the author has one."""
        if not (topics := self._topics(tokens)) or not self._mentions:
            return tokens
        topic = self._any(topics)
        phrases = self._mentions.get(self._setting(tokens, topic)) or self._any(list(self._mentions.values()))
        return self._with(tokens, topic, self._any(phrases))

    @cached_property
    def _mentions(self) -> dict[tuple[str, str], list[Tokens]]:
        """The phrases in which the archive names the subject, once for each time, by their settings."""
        assert self._request.subject
        corpus, found = self._archive.corpus, list[tuple[tuple[str, str], Tokens, Tokens]]()
        places = np.flatnonzero(np.isin(corpus.hashes, self._request.subject.words).take(corpus.tokens))
        starts = np.append(np.flatnonzero(corpus.tokens == START), len(corpus.tokens))
        for place in places[:: 1 + len(places) // _MOST_MENTIONS].tolist():
            first, end = starts[starts.searchsorted(place) - 1 :][:2].tolist()
            tokens = corpus.vocabulary[corpus.tokens[first + 1 : end - 1]].tolist()
            at = place - first - 1
            for topic in self._topics(tokens):
                if topic.start <= at < topic.stop:
                    found.append((self._setting(tokens, topic), _bare(tokens[topic]), _bare([tokens[at]])))
        times, mentions = Counter(join(phrase) for _, phrase, _ in found), dict[tuple[str, str], list[Tokens]]()
        for setting, phrase, word in found:
            # Words that met only once may be no phrase.
            is_phrase = times[join(phrase)] > 1 and len(phrase) <= _LONGEST_PHRASE
            mentions.setdefault(setting, []).append(phrase if is_phrase else word)
        return mentions

    def _with(self, tokens: Tokens, topic: slice, phrase: Tokens) -> Tokens:
        """The phrase in the topic's place, with its punctuation and its capitals."""
        if join(tokens).isupper():
            phrase = [token.upper() for token in phrase]
        capitals = self._has_title_case and self._is_title_case(tokens)
        phrase = [_capitalised(token) if capitals and not self._is_hinge(token) else token for token in phrase]
        if not topic.start and tokens[0][:1].isupper():
            phrase[0] = _capitalised(phrase[0])
        if topic.stop:
            phrase[0] = JOINT * tokens[topic.start].startswith(JOINT) + phrase[0].lstrip()
            phrase[-1] += _closing_marks(tokens[topic.stop - 1])
        return [*tokens[: topic.start], *phrase, *tokens[topic.stop :]]

    @cached_property
    def _has_title_case(self) -> bool:
        """Otherwise a title whose words all have capitals is only a title full of names."""
        return 2 * sum(map(self._is_title_case, self._real)) > len(self._real)

    def _is_title_case(self, tokens: Tokens) -> bool:
        return not any(token[:1].islower() for token in tokens if not self._is_hinge(token))

    def _any[T](self, choices: Sequence[T]) -> T:
        return choices[int(self._rng.random() * len(choices))]


def _with_edges(words: list[str]) -> Hashes:
    return np.concatenate((_EDGE, hash_pieces(words), _EDGE))


def _holds(ordered: Hashes, keys: Hashes) -> NDArray[np.bool_]:
    return np.equal(ordered.take(ordered.searchsorted(keys), mode="clip"), keys)


def _bare(phrase: Tokens) -> Tokens:
    """Without the punctuation after it."""
    return [*phrase[:-1], phrase[-1].removesuffix(_closing_marks(phrase[-1]))]


def _closing_marks(token: str) -> str:
    return "" if token[-1:].isalnum() else token[word_span(token)[1] :]


def _capitalised(token: str) -> str:
    return token[:1].upper() + token[1:] if token.islower() else token
