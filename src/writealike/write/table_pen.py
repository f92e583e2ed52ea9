"""The pen for count engines. Their sentences cost microseconds, so it draws many and keeps the best."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from writealike.article import Role
from writealike.engines.ngrams import ROOT, START_NODE
from writealike.engines.tables import CountEngine, Table
from writealike.text.sentences import Ending, ending_of
from writealike.text.words import count_words
from writealike.write.candidates import Candidates
from writealike.write.draft import HEADLINES, TOLERANCE, Draft, Passage
from writealike.write.guard import SHORT_SENTENCE
from writealike.write.pool import Pool
from writealike.write.rules import Rule, Rules, loops
from writealike.write.samplers import sampler_for
from writealike.write.sampling import Sampling
from writealike.write.topics import Topic, Topics
from writealike.write.walk import walk

# Chosen by reading: Kneser-Ney as it stands is word salad, and merely cooled it strings small words together.
_DEFAULTS = {"markov": Sampling(), "ngram": Sampling(temperature=0.8, backoff=0.1)}

_FEWEST_WALKS, _MOST_WALKS = 6, 4096
_PATIENCE = 20_000  # sentences in a row that may fail before a request is given up
_PATIENCE_IN_CONTEXT = 1_500  # and before the user's opening is continued from a shorter context
_POOL_WALKS, _POOL_SIZE, _PICKS_A_POOL = 500, 150, 12


class TablePen:
    attempts = 6

    def __init__(
        self,
        engine: CountEngine,
        rules: Rules,
        sampling: Sampling,
        rng: np.random.Generator,
        topics: Callable[[], Topics],
    ) -> None:
        self._engine, self._rules, self._rng, self._topics = engine, rules, rng, topics
        self._sampling = sampling.over(_DEFAULTS[engine.name])
        self._may_loop = not self._sampling.is_plain
        self._longest = min(2_000, max(100, round(4 * rules.habits.sentence_tokens)))
        self._tried = self._original = 1
        self._theme = ""
        self._used: set[tuple[str, ...]] = set()

    def sentences(self, typed: str, wanted: int) -> Iterator[str]:
        rules, table, typed_words = self._rules, self._engine.prose, count_words(typed)
        tried = found = 0
        for state, patience in self._openings(table, typed):
            failures = 0
            while failures < patience:
                needed = (wanted - found) * (tried + 2) // (found + 1)
                walks = min(_MOST_WALKS, max(_FEWEST_WALKS, needed + needed // 8, failures))
                batch, fine = self._draw(table, state, walks, typed)
                tried, failures = tried + walks, failures + walks
                if rules.guard:
                    original = self._original_ones(batch, rules.guard.limits_alone(batch.sizes, typed_words))
                    fine &= original & self._thin_short_ones(batch, original)
                for text in batch.texts(fine):
                    if self._may_loop and loops(text):
                        rules.refusals[Rule.LOOP] += 1
                    elif line := rules.say(text, typed, copy_checked=True):
                        found, failures = found + 1, 0
                        yield line

    def write_headlines(self, draft: Draft) -> None:
        for passage in draft.headlines():
            subject = f"{draft.title} {draft.subject}"
            topic = self._topics().about(subject, "", self._rng) if subject.strip() else None
            self._write_sentence(draft, passage, {}, topic, passage.slot.words, passage.slot.ending)
            draft.finish(passage)
        # A title that is later made of the headings would only blur one section into the next.
        self._theme = draft.title

    def write_body(self, draft: Draft) -> None:
        owed = 0  # how far the passages so far have fallen short of the outline
        for section in draft.sections():
            heading = section[0].text if section[0].slot.role == "heading" else section[0].typed
            topic = self._topics().about(f"{heading} {draft.subject}", self._theme, self._rng)
            pools: dict[Role, Pool] = {}
            for passage in section:
                owed += passage.slot.words
                if passage.slot.role != "heading":
                    self._write_passage(draft, passage, pools, topic, owed)
                owed -= passage.words
                while passage is draft.body[-1] and owed > draft.target * TOLERANCE / 2:
                    before = passage.words
                    if not self._write_sentence(draft, passage, pools, topic, owed, Ending.STOP, exact=True):
                        break
                    owed -= passage.words - before
                draft.finish(passage)

    def _write_passage(self, draft: Draft, passage: Passage, pools: dict[Role, Pool], topic: Topic, words: int) -> None:
        lengths = passage.slot.sentences
        for at, length in enumerate(lengths):
            left = words - passage.words
            if left <= 0 and passage.text != passage.slot.given and not passage.typed:
                return
            is_last = at == len(lengths) - 1
            wanted = max(left * length / sum(lengths[at:]), min(length, 3))
            ending = passage.slot.ending if is_last else Ending.STOP
            if not self._write_sentence(
                draft, passage, pools, topic, wanted, ending, is_last and passage is draft.body[-1]
            ):
                return

    def _write_sentence(
        self,
        draft: Draft,
        passage: Passage,
        pools: dict[Role, Pool],
        topic: Topic | None,
        words: float,
        ending: Ending,
        exact: bool = False,
    ) -> bool:
        """Adds the best candidate that the draft admits, from the role's pool or else from a fresh one."""
        role, typed = passage.slot.role, passage.typed
        endings = {ending, Ending.STOP} if self._rules.habits.stops and role not in HEADLINES else set(Ending)
        kept = [pools[role]] if role in pools and not typed and pools[role].picks < _PICKS_A_POOL else []
        for pool in self._pools(kept, role, topic, typed):
            if not typed:
                pools[role] = pool
            if pool.pick(lambda text: draft.add(passage, text), words, ending, endings, exact):
                return True
        return False

    def _pools(self, kept: list[Pool], role: Role, topic: Topic | None, typed: str) -> Iterator[Pool]:
        yield from kept
        favour = topic.favour(self._engine.corpus.hashes) if topic else None
        if typed:
            sources = [(self._engine.prose, state) for state, _ in self._openings(self._engine.prose, typed)]
        else:
            sources = [(table, START_NODE) for table in self._engine.tables(role)]
            if topic and role == "paragraph" and (related := topic.parts & self._engine.prose.parts).any():
                sources.insert(0, (self._engine.count(related), START_NODE))
        pool = Pool(self._used, self._rng)
        for at, (table, state) in enumerate([*sources, *sources[-1:] * 2]):
            batch, fine = self._draw(table, state, _POOL_WALKS * (1 + 3 * (at >= len(sources))), typed, favour)
            borrowed = np.zeros(len(batch), np.bool_)
            if guard := self._rules.guard:
                fine &= self._original_ones(batch, np.full(len(batch), guard.limit))
                borrowed = guard.copying(batch.words, batch.sizes, guard.limits_alone(batch.sizes, 0))
            relevance = batch.total(favour.take(batch.tokens)) if favour is not None else np.zeros(len(batch))
            pool.add(batch.texts(fine), relevance[fine], borrowed[fine])
            if typed or pool.original >= _POOL_SIZE // 3 or at >= len(sources) - 1:
                yield pool

    def _openings(self, table: Table, typed: str) -> Iterator[tuple[int, int]]:
        """The states to go on from after the user's words, from the longest context down, each with its patience."""
        if not typed or ending_of(typed) is Ending.STOP:
            yield START_NODE, _PATIENCE
            return
        last_sentence = self._engine.splitting.sentences(typed)[-1:]
        state = table.ngrams.state_of(self._engine.encode("".join(last_sentence), at_start=True))
        while state != ROOT:
            yield state, _PATIENCE_IN_CONTEXT
            state = int(table.ngrams.suffix[state])
        yield ROOT, _PATIENCE

    def _draw(
        self, table: Table, state: int, walks: int, typed: str, favour: NDArray[np.float32] | None = None
    ) -> tuple[Candidates, NDArray[np.bool_]]:
        tokens = walk(sampler_for(table, self._sampling), state, walks, self._longest, self._rng, favour)
        batch = Candidates.of(self._engine, tokens)
        self._rules.refusals[Rule.LOOP if self._may_loop else Rule.UNFINISHED] += walks - len(batch)
        return batch, batch.well_formed(after_word=typed[-1:].isalnum())

    def _original_ones(self, batch: Candidates, limits: NDArray[np.int64]) -> NDArray[np.bool_]:
        assert self._rules.guard
        copying = self._rules.guard.copying(batch.words, batch.sizes, limits)
        self._rules.refusals[Rule.COPY] += int(np.count_nonzero(copying))
        return ~copying

    def _thin_short_ones(self, batch: Candidates, original: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The copy rule spares short sentences, so drop as many of them as it takes of the rest, lest they crowd in."""
        is_long = batch.sizes >= SHORT_SENTENCE
        self._tried += int(np.count_nonzero(is_long))
        self._original += int(np.count_nonzero(is_long & original))
        return is_long | (self._rng.random(len(batch)) < max(0.05, self._original / self._tried))
