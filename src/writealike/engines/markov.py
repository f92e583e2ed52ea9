"""A Markov chain over words as written, which backs off to the longest context that it has seen."""

from collections.abc import Sequence

from writealike.article import Article
from writealike.engines.lookup import look_up
from writealike.engines.protocol import Score
from writealike.engines.tables import PROSE, CountEngine, Table
from writealike.shelf import Shelf
from writealike.text.corpus import Corpus, Parts, Splitting


class MarkovEngine(CountEngine):
    name = "markov"

    def __init__(self, corpus: Corpus, splitting: Splitting, order: int, shelf: Shelf | None = None) -> None:
        super().__init__(splitting)
        self.corpus = corpus
        self.prose = Table(corpus, corpus.has_role(PROSE), order + 1, shelf or Shelf())

    def count(self, parts: Parts) -> Table:
        return Table(self.corpus, parts, self.prose.order, Shelf())

    def score(self, articles: Sequence[Article]) -> Score:
        """Coverage only: without smoothing, one unseen transition makes the cost of a text infinite."""
        text = Corpus.of(articles, self.splitting)
        found = look_up(self.prose, text)
        return Score(
            self.name,
            bits_per_byte=None,
            perplexity=None,
            unknown_rate=float(found.unknown.mean()),
            tokens=len(found.nodes),
            coverage=float(self.prose.ngrams.is_child(found.nodes, found.states).mean()),
        )
