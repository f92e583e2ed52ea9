"""The rest of an article that the user has begun."""

from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from writealike.article import Article
from writealike.errors import OptionError
from writealike.text.sentences import Ending, ending_of
from writealike.write.outline import BlockPlan, Outliner
from writealike.write.tasks.article import ROOM_AFTER_OPENING, ArticleTask, opening_with


@dataclass(frozen=True)
class ContinuationTask(ArticleTask):
    draft: Article

    def __post_init__(self) -> None:
        if self.draft.title and self.options.title:
            raise OptionError("The draft has a title, which is kept. Drop --title.")

    def typed(self) -> str:
        return " ".join([super().typed(), *(text for _, text in self.draft.parts())])

    @property
    def typed_words(self) -> int:
        return super().typed_words + self.draft.words

    def room(self, usual: int) -> int:
        return super().room(usual) + max(ROOM_AFTER_OPENING, usual // 3)

    def outline(self, outliner: Outliner, words: int, rng: np.random.Generator) -> list[BlockPlan]:
        plans = super().outline(outliner, words, rng)
        title = [plan for plan in plans if plan.role == "title" and plan.typed]
        return title + _continuing(self.draft, [p for p in plans if p.role not in ("title", "subtitle")], outliner)


def _continuing(draft: Article, body: list[BlockPlan], outliner: Outliner) -> list[BlockPlan]:
    *kept, last = (BlockPlan(role, (), typed=text, is_drafted=True) for role, text in draft.parts())
    ending = ending_of(last.typed)
    # A list item, a quote or a bold line is often whole without a full stop, so it takes some other sign.
    others = {ending_of(plan.typed) for plan in takewhile(lambda plan: plan.role == last.role, reversed(kept))}
    lacks_stop = last.role == "paragraph" or others == {Ending.STOP} or outliner.breaks_off(last.typed)
    if draft.blocks and (ending is Ending.DANGLING or (ending is Ending.BARE and lacks_stop)):
        role = "paragraph" if last.role == "heading" else last.role
        return kept + opening_with(replace(last, role=role, is_drafted=False), body)
    if last.role == "heading":
        return [*kept, last, *opening_with(BlockPlan("paragraph", ()), body)]
    return [*kept, last, *body]
