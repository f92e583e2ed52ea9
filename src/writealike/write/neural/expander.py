"""Makes a whole sentence of each terse note, with the bare base. The examples in its prompt are model-written.

The adapter is worse at this, even when it is tuned for it: it keeps the fragments, or fills them with guesses. Given
several notes at once, the base leaves out the awkward ones.
"""

from collections.abc import Callable, Sequence

from writealike.write.guards.fidelity import Facts, NotesGuard, PointsGuard
from writealike.write.neural.rewriter import Outcome, Rewriter, Source

_ORDER = (
    "The user gives you the notes for a blog post, one at a time. "
    "Turn each into a complete sentence of the post. Keep every detail, and add none."
)
_EXAMPLES = (
    "Switched to night train for Vienna trips last spring",
    "Last spring I switched to the night train for my trips to Vienna.",
    "Slower (11 hrs, flight was 5) but asleep for most",
    "It's slower, at 11 hours where the flight took 5, but I'm asleep for most of it.",
    "No security queue",
    "There's no security queue, either.",
    "Catch: snorers in compartment = bad night",
    "The catch is that a snorer in your compartment means a bad night.",
    "People avoid it, assume too expensive",
    "So why do people avoid it? They assume that it's too expensive.",
    "My route: 2 changes, still cheaper",
    "My route has 2 changes, and it's still cheaper.",
    "Book early, bring earplugs",
    "If you try it, book early and bring earplugs.",
)
_CANDIDATES = 6
_MOST_WORDS_RECALLED = 400
_ENOUGH_GROWTH = 1.4


class Expander(Rewriter):
    """It is shown what it made of the earlier notes, so that each sentence follows from them."""

    _IS_ADAPTED, _GUARD = False, NotesGuard
    _turns: Sequence[str] = ()

    def expand(self, note: str, verbatim: Sequence[str], admit: Callable[[str], bool]) -> Outcome:
        """`note` is set as a sentence."""
        [(_, outcome)] = self.rewrite(
            [Source(note, " ".join(_EXAMPLES[1::2]), verbatim)], _CANDIDATES, lambda _, text: admit(text)
        )
        if not outcome.problem:
            self._turns = [*self._turns, note.removesuffix("."), outcome.text]
        # Forgetting makes the engine read the rest again, so it is done seldom.
        if sum(len(turn.split()) for turn in self._turns) > _MOST_WORDS_RECALLED:
            self._turns = self._turns[-4:]
        return outcome

    def _prompt(self, before: str, given: str) -> list[int]:
        prompt = self._template.opening(_ORDER, *_EXAMPLES, *self._turns, note := given.removesuffix("."))
        # Only a very long note, or a base with a tiny window, has to do without the examples.
        return prompt if len(prompt) < 0.6 * (self._engine.window or 0) else self._template.opening("", note)

    def _merit(self, text: str, facts: Facts, source: Source, wanted: Facts) -> float:
        """A sentence hardly longer than its note is still a fragment."""
        growth = min(facts.length / wanted.length, _ENOUGH_GROWTH)
        return wanted.share_in(facts) + facts.share_in(wanted) / 2 + 2 * growth


class PointRewriter(Rewriter):
    """For what the `Expander` wrote. Pushed to find other words for so bare a text, the adapter changes its sense."""

    _GUARD = PointsGuard
