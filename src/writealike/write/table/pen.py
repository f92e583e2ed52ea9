"""The pen for count engines. Their sentences cost microseconds, so it draws many and keeps the best."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from writealike.article import Role
from writealike.engines.ngrams import START_NODE
from writealike.text.sentences import Ending
from writealike.text.words import ends_in_word
from writealike.write.draft import HEADLINES, TOLERANCE, Draft, Passage
from writealike.write.table.candidates import Candidates
from writealike.write.table.pool import Pool
from writealike.write.table.samplers import Favouring, Sampler
from writealike.write.table.sentences import Sentences
from writealike.write.table.topics import Topic, Topics
from writealike.write.table.walker import Walker

_POOL_WALKS, _ENOUGH_ORIGINALS, _PICKS_A_POOL = 500, 50, 12


class TablePen:
    attempts = 6

    def __init__(self, walker: Walker, topics: Callable[[], Topics]) -> None:
        self._walker, self._topics = walker, topics
        self._engine, self._rules, self._rng = walker.engine, walker.rules, walker.rng
        self._theme = ""
        self._used: set[tuple[str, ...]] = set()

    def sentences(self, typed: str, wanted: int) -> Iterator[str]:
        return Sentences(self._walker, typed).find(wanted)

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
            heading = section[0].text if section[0].slot.role == "heading" else section[0].text[-300:]
            topic = self._topics().about(f"{heading} {draft.subject}", self._theme, self._rng)
            pools: dict[Role, Pool] = {}
            for passage in section:
                owed += passage.slot.words
                if not passage.finished:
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
        """The kept pool, and then a new one each time that it has grown."""
        yield from kept
        favour = topic.favour(self._engine.corpus.hashes) if topic else np.zeros(len(self._engine.corpus.hashes))
        pool = Pool(self._used, self._rng)
        # The rare sentence that runs on and on would hold up all the others.
        longest = self._walker.longest * 2 // 3
        for sampler, state, is_last in self._sources(role, topic, favour, typed):
            for walks in (_POOL_WALKS, 4 * _POOL_WALKS, 4 * _POOL_WALKS)[: 3 if is_last else 1]:
                tokens = self._walker.walk(sampler, np.full(walks, state, np.int32), longest=longest).tokens
                batch = Candidates.of(self._engine, tokens)
                fine, borrowed = batch.well_formed(after_word=ends_in_word(typed)), np.zeros(len(batch), np.bool_)
                if guard := self._rules.guard:
                    fine &= self._walker.original(batch, np.full(len(batch), guard.limit))
                    borrowed = guard.copying(batch.words, batch.sizes, guard.limits_alone(batch.sizes, 0))
                pool.add(batch.texts(fine), batch.total(favour.take(tokens))[fine], borrowed[fine])
                if typed or is_last or pool.original >= _ENOUGH_ORIGINALS:
                    yield pool

    def _sources(
        self, role: Role, topic: Topic | None, favour: NDArray[np.floating], typed: str
    ) -> Iterator[tuple[Sampler, int, bool]]:
        """Where to draw from, best first: a sampler, the state to start in, and whether it is the last resort."""
        engine = self._engine
        if typed:
            sources = [(engine.prose, state) for state in self._walker.openings(typed)]
        else:
            sources = [(table, START_NODE) for table in engine.tables(role)]
            if topic and role == "paragraph" and (related := topic.parts & engine.prose.parts).any():
                yield self._walker.sampler(engine.count(related)), START_NODE, False
        for at, (table, state) in enumerate(sources):
            sampler = self._walker.sampler(table)
            yield Favouring(sampler, favour) if topic else sampler, state, at == len(sources) - 1
