"""An author's articles, and the count engines that follow from them. Nothing is derived until it is needed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from writealike.article import Article
from writealike.engines.array_cache import ArrayCache
from writealike.engines.count.blending import Shares
from writealike.engines.count.engine import MarkovEngine
from writealike.engines.summary import Summary
from writealike.errors import OptionError
from writealike.options import Options, option
from writealike.segmentation import has_unspaced
from writealike.text.corpus import Corpus, Splitting, take_articles
from writealike.text.habits import Habits

if TYPE_CHECKING:
    from writealike.engines.count.ngram import NgramEngine
    from writealike.text.style import Style


class Orders(Options):
    order: int = option(
        "The Markov chain's context, in words.",
        "N",
        default=2,
        least=1,
        most=50,
        hint="Above 3, a chain mostly copies.",
    )
    ngram_order: int = option("Kneser-Ney's n, from 2 to 6.", "N", default=5, least=2, most=6)


class Settings(Orders):
    splitting: Splitting = Splitting()

    def check(self) -> None:
        if self.splitting.fold and self.splitting.pretokenized:
            raise OptionError("--pretokenized changes nothing in the text, and --fold does. Choose one.")


class Archive:
    def __init__(
        self,
        articles: Callable[[], Sequence[Article]],
        settings: Settings,
        cache: ArrayCache | None = None,
        blended: Sequence[tuple[float, Archive]] = (),
    ) -> None:
        """`articles` is a function, so that a saved voice can say a sentence without reading them."""
        self._read_articles = articles
        self.settings = settings
        self.cache = cache or ArrayCache()
        self.blended = blended
        """Where the articles are those of several voices: the share and the archive of each."""

    @cached_property
    def shares(self) -> Shares | None:
        articles = [len(archive.corpus.article_starts) - 1 for _, archive in self.blended]
        return Shares([share for share, _ in self.blended], articles) if self.blended else None

    def of(self, articles: Sequence[Article]) -> Archive:
        """Other articles, learned in the same way."""
        return Archive(lambda: articles, self.settings)

    def part(self, articles: Sequence[Article]) -> Archive:
        """Like `of`, but where all of the articles are this archive's own, their text is not read again."""
        numbers, part = {id(article): number for number, article in enumerate(self.articles)}, self.of(articles)
        if all(id(article) in numbers for article in articles):
            part.cache.get("corpus", Corpus, lambda: take_articles(self.corpus, [numbers[id(a)] for a in articles]))
        return part

    @cached_property
    def articles(self) -> tuple[Article, ...]:
        return tuple(self._read_articles())

    @property
    def corpus(self) -> Corpus:
        return self.cache.get("corpus", Corpus, lambda: Corpus.of(self.articles, self.settings.splitting))

    @property
    def corpus_of_words(self) -> Corpus:
        """What copies are looked for in. It is `corpus`, unless the user cut unspaced text into tokens of their own."""
        splitting = self.settings.splitting
        if splitting.pretokenized and has_unspaced("".join(self.corpus.vocabulary)):
            return Corpus.of(self.articles, replace(splitting, pretokenized=False))
        return self.corpus

    @property
    def habits(self) -> Habits:
        return self.cache.get("habits", Habits, lambda: Habits.of(self.corpus))

    @property
    def summary(self) -> Summary:
        return self.cache.get("summary", Summary, lambda: Summary.of(self.articles))

    @cached_property
    def style(self) -> Style:
        from writealike.text.style import Style

        return Style(self.corpus, self.settings.splitting, [article.date or "" for article in self.articles])

    @cached_property
    def markov(self) -> MarkovEngine:
        blended = [(share, archive.markov) for share, archive in self.blended]
        return MarkovEngine(self.corpus, self.settings.splitting, self.settings.order + 1, self.cache, blended)

    @cached_property
    def ngram(self) -> NgramEngine:
        from writealike.engines.count.ngram import NgramEngine

        settings, blended = self.settings, [(share, archive.ngram) for share, archive in self.blended]
        return NgramEngine(lambda: self.corpus, settings.splitting, settings.ngram_order, self.cache, blended)
