"""The generator for count engines. Their sentences cost microseconds, so it draws many and keeps the best."""

from collections.abc import Callable, Collection, Iterator

import numpy as np
from numpy.typing import NDArray

from writealike.article import Role
from writealike.engines.archive import Archive
from writealike.engines.count.engine import CountEngine
from writealike.engines.count.trie import START_NODE
from writealike.errors import CannotWriteError
from writealike.segmentation import split_words
from writealike.text.sentences import Ending, ending_of
from writealike.text.words import ends_in_word, hash_words
from writealike.write.count.samplers import StateSampler, TopicResampler
from writealike.write.count.sentences import Sentences
from writealike.write.count.topics import Topic, topics_of
from writealike.write.count.walker import Candidates, Walker
from writealike.write.draft import HEADLINES, TOLERANCE, Draft, Passage
from writealike.write.guards.repetition import count_repeats, loops, runs_of
from writealike.write.request import Prompt, Request

_POOL_WALKS, _ENOUGH_ORIGINALS, _PICKS_A_POOL = 500, 50, 12


class CountGenerator:
    attempts = 6

    def __init__(self, engine: CountEngine, request: Request, archive: Archive) -> None:
        self._engine, self._archive, self._walker = engine, archive, Walker(engine, request)
        self._guards, self._rng = request.guards, request.rng
        self._theme = ""
        self._used: set[tuple[str, ...]] = set()

    def sentences(self, typed: str, wanted: int, prompt: Callable[[], Prompt]) -> Iterator[str]:
        if self._guards.titles:
            from writealike.write.count.titles import Titles

            return Titles(self._walker, self._archive, typed).find()
        return Sentences(self._walker, typed).find(wanted)

    def write_headlines(self, draft: Draft) -> None:
        if len(words := hash_words(draft.subject)) and not np.isin(words, self._engine.corpus.hashes).any():
            raise CannotWriteError(
                f"The {self._engine.name} engine knows no word of --about. Choose words from the archive."
            )
        for passage in draft.headlines():
            subject = f"{draft.title} {draft.subject}"
            topic = topics_of(self._archive).about(subject, "", self._rng) if subject.strip() else None
            self._write_sentence(draft, passage, {}, topic, passage.plan.words, passage.plan.ending)
            draft.finish(passage)
        # A title that is later made of the headings would only blur one section into the next.
        self._theme = draft.title

    def write_body(self, draft: Draft) -> None:
        owed = 0  # how far the passages so far have fallen short of the outline
        for section in draft.sections():
            heading = section[0].text if section[0].plan.role == "heading" else section[0].text[-300:]
            topic = topics_of(self._archive).about(f"{heading} {draft.subject}", self._theme, self._rng)
            pools: dict[Role, Pool] = {}
            for passage in section:
                owed += passage.plan.words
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
        lengths = passage.plan.sentences
        for at, length in enumerate(lengths):
            left = words - passage.words
            if left <= 0 and passage.text != passage.plan.given and not passage.typed:
                return
            is_last = at == len(lengths) - 1
            wanted = max(left * length / sum(lengths[at:]), min(length, 3))
            ending = passage.plan.ending if is_last else Ending.STOP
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
        role, typed = passage.plan.role, passage.typed
        endings = {ending, Ending.STOP} if self._guards.habits.stops and role not in HEADLINES else set(Ending)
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
                if guard := self._guards.copy_guard:
                    fine &= self._walker.original(batch, np.full(len(batch), guard.limit))
                    borrowed = guard.copying(batch.words, batch.sizes, guard.limits_alone(batch.sizes, 0))
                pool.add(batch.texts(fine), batch.total(favour.take(tokens))[fine], borrowed[fine])
                if typed or is_last or pool.original >= _ENOUGH_ORIGINALS:
                    yield pool

    def _sources(
        self, role: Role, topic: Topic | None, favour: NDArray[np.floating], typed: str
    ) -> Iterator[tuple[StateSampler, int, bool]]:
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
            yield TopicResampler(sampler, favour) if topic else sampler, state, at == len(sources) - 1


_SHORTEST_ORIGINAL = 4  # words

# What each shortcoming costs, against one unit for being wholly off the subject.
_WRONG_LENGTH, _WRONG_LAST_LENGTH, _WRONG_ENDING, _BORROWED, _CHANCE = 3.0, 30.0, 1.5, 2.0, 0.3


class Pool:
    def __init__(self, used: set[tuple[str, ...]], rng: np.random.Generator) -> None:
        """`used` holds the runs of words that are in the article already. Its pools share it."""
        self._used, self._rng = used, rng
        self._texts: dict[str, tuple[int, Ending, float]] = {}
        self.original = 0
        self.picks = 0

    def add(self, texts: list[str], relevance: NDArray[np.float64], borrowed: NDArray[np.bool_]) -> None:
        """`relevance` is the sum of each one's topic weights. `borrowed` ones are lawful, but mostly a quotation."""
        for text, weight, is_borrowed in zip(texts, relevance.tolist(), borrowed.tolist(), strict=True):
            if text not in self._texts:
                words = len(split_words(text))
                cost = _BORROWED * is_borrowed - min(1.0, 3 * weight / (words + 4))
                self._texts[text] = words, ending_of(text), cost
                self.original += not is_borrowed and words >= _SHORTEST_ORIGINAL

    def pick(
        self, admit: Callable[[str], bool], words: float, ending: Ending, endings: Collection[Ending], exact: bool
    ) -> bool:
        """Offers candidates to `admit`, best first, until it takes one. Repeats come last."""
        length_cost = (_WRONG_LAST_LENGTH if exact else _WRONG_LENGTH) / (words + 4)
        chances = (_CHANCE * self._rng.random(len(self._texts))).tolist()
        ranked = sorted(
            (cost + length_cost * abs(size - words) + _WRONG_ENDING * (end is not ending) + chance, text)
            for (text, (size, end, cost)), chance in zip(self._texts.items(), chances, strict=True)
            if end in endings
        )
        # Only the better half is searched for something new: a poor fit is worse than a repeat.
        fresh = (text for _, text in ranked[: len(ranked) // 2] if self._is_fresh(text))
        for texts in (fresh, (text for _, text in ranked)):
            for text in texts:
                if not loops(text) and admit(text):
                    self._used.update(runs_of(split_words(text.lower())))
                    self.picks += 1
                    return True
        return False

    def _is_fresh(self, text: str) -> bool:
        return not count_repeats(runs_of(split_words(text.lower())), self._used)
