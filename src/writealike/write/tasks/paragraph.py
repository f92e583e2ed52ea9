"""A new paragraph with the length and shape of a given one, and none of its subject."""

from dataclasses import dataclass, replace

import numpy as np

from writealike.options import option
from writealike.text.sentences import Ending
from writealike.text.spacing import tidy
from writealike.write.outline import BlockPlan, Outliner
from writealike.write.request import Controls
from writealike.write.tasks.article import ArticleTask


class ParagraphOptions(Controls):
    like: str = option(kw_only=False, convert=tidy)


@dataclass(frozen=True)
class ParagraphTask(ArticleTask):
    like: str

    def typed(self) -> str:
        return self.like

    def outline(self, outliner: Outliner, words: int, rng: np.random.Generator) -> list[BlockPlan]:
        return [replace(outliner.plan("paragraph", self.like), ending=Ending.STOP)]
