"""The small words that an author uses whatever the subject."""

from collections import Counter
from collections.abc import Sequence

# Spelled as `fold_word` spells them. A fixed list also sees the words that an author avoids.
_ENGLISH = """
a about after again against all almost already also although always am among an and another any anything are around
as at be because been before being between both but by can cannot cant could did didnt do does doesnt dont down
during each either else enough even ever every few first for from had has have he her here him his how however i id
if ill im in instead into is isnt it its itself ive just least less let like many may me might more most much must
my neither never no nor not nothing now of off often on once one only or other our out over own perhaps quite rather
really same shall she should since so some something still such than that thats the their them then there theres
these they theyre this those though through thus to too under until up upon us very was we well were what when where
whether which while who whose why will with within without wont would yet you youll your youre youve
"""
_ENGLISH_SHARE = 0.3  # they make up about half of any English text
_MOST_WIDESPREAD = 100


def function_words(passages: Sequence[Counter[str]]) -> list[str]:
    """The English ones or, for a text in another language, the words that stand in the most passages."""
    english = _ENGLISH.split()
    if sum(counts[word] for counts in passages for word in english) >= _ENGLISH_SHARE * sum(
        map(Counter.total, passages)
    ):
        return english
    return [word for word, _ in Counter(word for counts in passages for word in counts).most_common(_MOST_WIDESPREAD)]
