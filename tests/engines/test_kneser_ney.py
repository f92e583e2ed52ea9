import math
from collections import Counter
from functools import cache

import pytest
from archives import post, voice_of

import writealike
from writealike import ReadError
from writealike.engines.count.spelling import Speller


def textbook(lines, order):
    """Chen and Goodman's formulas on dictionaries: p(word, context)."""
    padded = [("<s>", *line.split(), "</s>") for line in lines]
    raw = Counter(s[at : at + n] for s in padded for n in range(1, order + 1) for at in range(len(s) - n + 1))
    predecessors = Counter(gram[1:] for gram in raw)
    counts = {g: c if len(g) == order or g[0] == "<s>" else predecessors[g] for g, c in raw.items() if g != ("<s>",)}
    rows, discounts = {}, {}
    for gram, count in counts.items():
        rows.setdefault(gram[:-1], {})[gram[-1]] = count
    for n in range(1, order + 1):
        t = Counter(count for gram, count in counts.items() if len(gram) == n)
        found = [k - (k + 1) * t[1] / (t[1] + 2 * t[2]) * t[k + 1] / t[k] if t[k] else -1 for k in (1, 2, 3)]
        discounts[n] = [0, *found] if min(found) > 0 else [0, 0.5, 1, 1.5]

    @cache
    def p(word, context):
        lower = p(word, context[1:]) if context else 1 / (len(rows[()]) + 1)
        if context not in rows:
            return lower
        row, d = rows[context], discounts[len(context) + 1]
        freed, count = sum(d[min(c, 3)] for c in row.values()), row.get(word, 0)
        return (count - d[min(count, 3)] + freed * lower) / sum(row.values())

    return p


def read_arpa(path):
    """The same function, as a reader of the ARPA format computes it."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if "\t" in line]
    grams = {tuple(gram.split(" ")): (10 ** float(p), 10 ** float(*back or [0])) for p, gram, *back in rows}

    def p(word, context):
        word = word if (word,) in grams else "<unk>"
        if (*context, word) in grams:
            return grams[*context, word][0]
        return grams.get(context, (0, 1))[1] * p(word, context[1:])

    return p, grams


def perplexity(p, lines, order):
    padded = [("<s>", *line.split(), "</s>") for line in lines]
    logs = [math.log(p(s[at], s[max(0, at - order + 1) : at])) for s in padded for at in range(1, len(s))]
    return math.exp(-sum(logs) / len(logs))


@pytest.mark.parametrize("order", [2, 3, 4, 5, 6])
def test_score_and_arpa_agree_with_the_textbook(sample, order, tmp_path):
    lines = [block.text for article in sample.articles for block in article.blocks]
    train, test = lines[:-12], lines[-12:]
    voice = voice_of(*train, pretokenized=True, ngram_order=order)
    expected = perplexity(textbook(train, order), test, order)
    assert voice.score([post(*test)]).perplexity == pytest.approx(expected, rel=1e-5)
    assert not voice.info()["discounts"][0]["fallback"]

    voice.export(arpa=tmp_path / "model.arpa")
    p, grams = read_arpa(tmp_path / "model.arpa")
    assert perplexity(p, test, order) == pytest.approx(expected, rel=1e-5)
    header = (tmp_path / "model.arpa").read_text(encoding="utf-8").splitlines()[1 : order + 1]
    assert header == [f"ngram {n}={count}" for n, count in sorted(Counter(map(len, grams)).items())]


def test_a_worked_example():
    after = voice_of("a b c", "a b d", "b c", pretokenized=True, ngram_order=3).next("a b", engine="ngram")
    assert after["c"] / after["d"] == pytest.approx((51 / 112) / (125 / 336))


def test_a_tiny_archive_falls_back_to_fixed_discounts():
    voice = voice_of(*["rates rose"] * 5, ngram_order=3)
    assert [entry["fallback"] for entry in voice.info()["discounts"]] == [True] * 3
    after = voice.next("rates", engine="ngram")
    assert sum(after.values()) == pytest.approx(1)
    assert after.keys() == {"rates", "rose", ""}


def test_an_unknown_word_costs_its_spelling():
    voice = voice_of("rates rose", "rates fell")
    short, long = (voice.score([post(f"rates {word}")]) for word in ("wobbled", "wobbledobbledoo"))
    assert short.unknown_rate == pytest.approx(1 / 3)
    assert short.perplexity == long.perplexity < math.inf
    assert short.bits_per_byte * len("rates wobbled\n") + 20 < long.bits_per_byte * len("rates wobbledobbledoo\n")


def test_spellings_are_a_code():
    words = [a + b for a in "abcé" for b in ["", *"abcé"]]
    bits = Speller(["ab", "abc", "c"]).bits(words)
    assert (2**-bits).sum() < 1
    assert words[bits.argmin()] in ("ab", "c")


def test_structure_is_paid_for(sample):
    sentences = ["The slugs are back.", "The shed is locked."] * 10
    usual = post(*(" ".join(sentences[at : at + 4]) for at in range(0, 20, 4)))
    odd = writealike.Article(blocks=tuple(writealike.Block("heading", text) for text in sentences))
    assert sample.score([usual]).perplexity == pytest.approx(sample.score([odd]).perplexity)
    assert sample.score([usual]).bits_per_byte < sample.score([odd]).bits_per_byte


def test_scoring_nothing_is_an_error(sample):
    with pytest.raises(ReadError, match="no words"):
        sample.score([post(" ")])


def test_arpa_keeps_awkward_words_apart_from_its_marks(tmp_path):
    voice_of("We saw <s> and <unk> and &#60;s> here.", "a\nline", pretokenized=True).export(arpa=tmp_path / "m.arpa")
    unigrams = {gram[0] for gram in read_arpa(tmp_path / "m.arpa")[1] if len(gram) == 1}
    assert {"<s>", "&#60;s>", "&#38;#60;s>", "<unk>", "&#60;unk>", "a&#10;line"} < unigrams
