from hypothesis import given
from hypothesis import strategies as st

from writealike.text.corpus import pack_vocabulary, unpack_vocabulary
from writealike.text.lexicon import Lexicon

# Of every length around the multiples of eight bytes, and alike in all but one place.
tokens = st.builds(lambda size, end: "a" * size + end, st.integers(0, 40), st.text("ab\né", max_size=2))


@given(st.lists(st.lists(tokens, min_size=1, max_size=80), max_size=4), st.lists(tokens, min_size=1))
def test_tokens_are_numbered_as_a_dictionary_would(batches, asked):
    ids, lexicon = {"\0": 0, "\1": 1}, Lexicon(pack_vocabulary("\0\1"))
    for batch in (["\1", *batch] for batch in batches):
        assert lexicon.add(pack_vocabulary(batch)).tolist() == [ids.setdefault(token, len(ids)) for token in batch]
    assert unpack_vocabulary(lexicon.spellings()) == list(ids)
    assert lexicon.find(pack_vocabulary(asked)).tolist() == [ids.get(token, -1) for token in asked]


def test_a_large_vocabulary_has_no_two_tokens_alike():
    text = pack_vocabulary(f"{'word' * (number % 6)}{number}" for number in range(100_000))
    assert Lexicon(text).find(text).tolist() == list(range(100_000))
