"""A Markov chain over words as written, which backs off to the longest context that it has seen."""

from collections.abc import Sequence

from writealike.article import Article
from writealike.engines.count_engine import CountEngine
from writealike.engines.lookup import look_up
from writealike.engines.protocol import Score
from writealike.engines.tables import Table
from writealike.text.corpus import Corpus


class MarkovEngine(CountEngine):
    name = "markov"
    kind = Table

    def score(self, articles: Sequence[Article]) -> Score:
        """Coverage only: without smoothing, one unseen transition makes the cost of a text infinite."""
        text = Corpus.of(articles, self.splitting, hashed=False)
        found = look_up(self.prose, text)
        return Score(
            self.name,
            bits_per_byte=None,
            perplexity=None,
            unknown_rate=float(found.unknown.mean()),
            tokens=len(found.nodes),
            coverage=float(self.prose.ngrams.is_child(found.nodes, found.states).mean()),
        )
