"""Cuts an article's body into stretches that can be written side by side, and shares out its words."""

from __future__ import annotations

from dataclasses import dataclass, field

from writealike.write.draft import TOLERANCE, Draft, Passage

_STRETCH_WORDS = 170
"""A section is cut about this often. Shorter stretches are faster, and longer ones hang together better."""
_MOST_BRANCHES = 6


@dataclass(eq=False)
class Stretch:
    passages: list[Passage]
    branches: list[Stretch] = field(default_factory=list)
    """The later stretches of a long section. Each goes on from the section's opening paragraph."""

    @property
    def planned(self) -> int:
        return sum(passage.slot.words for passage in self.passages)

    @property
    def words(self) -> int:
        return sum(passage.words for passage in self.passages)


def cut_section(section: list[Passage]) -> Stretch:
    opening = 1 + sum(passage.finished for passage in section)  # a heading or a draft, and the first new block
    rest = sum(passage.slot.words for passage in section[opening:])
    count = min(_MOST_BRANCHES, max(1, round(rest / _STRETCH_WORDS)))
    stretches, words = [Stretch(section[:opening])], 0
    for previous, passage in zip(section[opening - 1 :], section[opening:], strict=False):
        # A list stays with its lead-in, and a speech with the one that it answers.
        stands_alone = passage.slot.role == "paragraph" and not passage.slot.given
        is_due = words + passage.slot.words / 2 > rest * len(stretches) / count
        if is_due and stands_alone and previous is not section[opening - 1]:
            stretches.append(Stretch([]))
        stretches[-1].passages.append(passage)
        words += passage.slot.words
    stretches[0].branches = stretches[1:]
    return stretches[0]


class Ledger:
    """Keeps the whole to its length while each stretch ends where its thought does."""

    def __init__(self, draft: Draft, sections: list[Stretch]) -> None:
        self._target = draft.target
        self._open = [stretch for section in sections for stretch in (section, *section.branches)]
        self._settled = 0  # the words of the stretches that are done

    def close(self, stretch: Stretch) -> None:
        self._open.remove(stretch)
        self._settled += stretch.words

    def left(self, stretch: Stretch) -> float:
        """The words that it should still write. What finished stretches missed is shared among the rest."""
        share = stretch.planned / max(1, sum(other.planned for other in self._open))
        return (self._target - self._settled) * share - stretch.words

    def bounds(self, stretch: Stretch) -> tuple[float, float]:
        """The fewest and the most words that it may still write."""
        others = [other for other in self._open if other is not stretch]
        # Others can be cut short, though not to nothing. Only the last stretch open has to make up the length.
        taken = self._settled + stretch.words + sum(max(other.words, 0.7 * other.planned) for other in others)
        fewest = 0 if others else self._target * (1 - TOLERANCE) - taken
        return fewest, self._target * (1 + TOLERANCE) - taken
