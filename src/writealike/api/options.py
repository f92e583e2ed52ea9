"""The options of the methods that write no text. A task declares its own, and so do reading and tuning."""

from collections.abc import Callable, Sequence

from writealike.article import Article
from writealike.engines.archive import Orders
from writealike.engines.protocol import EngineChoice
from writealike.options import FilePath, Options, option
from writealike.read import Reading, ReadOptions
from writealike.text.corpus import Splitting
from writealike.train.progress import Progress
from writealike.write.guards.constraints import typed_text

Material = Reading | Sequence[FilePath | Article] | FilePath | Article


class Learning(Orders):
    fold: bool = option("Lower-case the text and strip its punctuation.", default=False)
    language: str | None = option("Split sentences by this language's rules.  [default: a guess]", "CODE", default=None)


class LearnOptions(Learning, ReadOptions): ...


class AddOptions(ReadOptions):
    sources: Material = option(kw_only=False)


class ScoreOptions(AddOptions, EngineChoice): ...


class RemoveOptions(ReadOptions):
    sources: Material = option(default=(), kw_only=False)
    title: Sequence[str] = option("Remove the articles with this title.", "TEXT", default=())
    drop_engines: bool = False


class _Context(EngineChoice):
    words: str = option(kw_only=False, convert=typed_text)
    at_start: bool = option("The words open a sentence.", default=False)
    last_sentence: bool = False
    """The words may be several sentences, of which only the one in progress counts."""

    def context(self, splitting: Splitting) -> tuple[str, bool]:
        """The words to go on from, and whether they open a sentence."""
        return (splitting.sentence_in_progress(self.words), True) if self.last_sentence else (self.words, self.at_start)


class NextOptions(_Context):
    top: int | None = option(default=None, least=1)
    explain: bool = option("Show each context tried, its counts, and the weights of backing off.", default=False)


class EvidenceOptions(_Context):
    word: str = option(kw_only=False)
    most: int = option(default=8, least=1, most=1_000)


class CheckOptions(Options):
    text: str | Sequence[Article] | Article = option(kw_only=False)


class CompareOptions(Options):
    seed: int = option("For the articles that it writes.", "S", default=0, least=0)
    on_progress: Callable[[Progress], object] | None = None
    """It is told what is being done and how far along that is. Raise in it to stop."""


class RoundOptions(EngineChoice):
    seed: int | None = option(default=None, least=0)


class Forcing(Options):
    force: bool = option("Replace what would otherwise be kept.", default=False)


class SaveOptions(Forcing):
    path: FilePath = option(kw_only=False)


class ExportOptions(Forcing):
    arpa: FilePath = option("Where to write the model.", "OUT.arpa")


class BlendOptions(Options):
    share: Sequence[float] | None = option(
        default=None, kw_only=False, above=0, hint="Leave a voice out to give it none."
    )
