"""A plain, slow checker of the promises. It imports nothing from writealike, so that it shares no mistake with it."""

import re
import unicodedata

from icu4py.breakers import WordBreaker
from wordfilter import Wordfilter

UNSAFE = re.compile(r"@\w|https?:|www\.|\w\.(com|org|net|io|gov)\b|(?<!\d)\d{3}[-.) —−·]{1,2}\d{3}[-.) —−·]\d{4}(?!\d)")
MARKER = re.compile(r"[\x00-\x09\x0b-\x1f]|  |^\s|\s$")
ENDING = r"[.!?…。！？][\"'”’)\]」』）]*"
FINISHED = re.compile(ENDING + "$")
UNSPACED = re.compile("[\u0e01-\u0e3a\u0e40-\u0e4e々ぁ-ゟァ-ヺー-ヿ一-鿿]+")
OPENERS, CLOSERS = "([{“「『【《", ")]}”」』】》"
MILD = "crazie crazy dumb gash gimp idiot insane insanitie insanity lame lunatic mick nip prostitute spade spook titt"
SLURS = {*Wordfilter().blacklist, "asshole", "fuck", "motherfucker"} - set(MILD.split())
SLUR = re.compile(rf"\b({'|'.join(sorted(SLURS))})s?\b|\b(bitch|fuck|retard)(es|ed|ing)\b", re.IGNORECASE)


def word_of(piece):
    """Letters, digits and the vowel signs of India's scripts and Thai, with the signs of C++, C# and .NET."""
    piece, word = piece.casefold(), ""
    for at, char in enumerate(piece):
        is_vowel_sign = unicodedata.category(char)[0] == "M" and "\u0900" <= char <= "\u0e7f"
        is_last_sign = char in "+#" and piece[:at].rstrip("+#")[-1:].isalpha()
        is_first_dot = not word and re.match(r"\.[a-z]{2}", piece[at:]) and piece[at - 1 : at] != "."
        if char.isalnum() or is_vowel_sign or is_last_sign or is_first_dot:
            word += char
    return word


def pieces_of(text):
    spaced = UNSPACED.sub(lambda letters: f" {' '.join(WordBreaker(letters[0], ''))} ", text)
    return re.sub("[、。，：；！？（）「」・]", " ", spaced).split()


def words_of(text):
    return [word for word in map(word_of, pieces_of(text)) if word]


def length_of(text):
    """In spaced text, a dash that stands alone counts too."""
    return sum(len(words_of(piece)) or 1 for piece in text.split())


def sentences_of(text):
    """Only where there is no doubt: outside quotes and brackets, and not after an abbreviation."""
    start = 0
    for end in re.finditer(r"(?<=[a-z]{5})[.!?](?= [A-Z][a-z])|[。！？](?=\w)|$", text):
        if is_balanced(text[: end.end()]) and not re.search(r"(?<!\w)['‘]", text[: end.end()]):
            yield text[start : end.end()]
            start = end.end()


def text_of(article):
    return " ".join([article.title or "", article.subtitle or "", *(block.text for block in article.blocks)])


def is_balanced(text):
    opened = []
    for char in text.replace("（", "(").replace("）", ")"):
        if char in OPENERS:
            opened.append(char)
        elif char in CLOSERS and (not opened or opened.pop() != OPENERS[CLOSERS.index(char)]):
            return False
    return not opened and text.count('"') % 2 == 0


class Checker:
    def __init__(self, articles, max_copy=10, stops=True):
        """`stops`: whether the author ends sentences with a mark."""
        self.max_copy, self.stops = max_copy, stops
        self.articles = [words_of(text_of(article)) for article in articles]
        self.titles = {tuple(words_of(article.title)) for article in articles if article.title}
        self.runs = {}
        sentences = (each for article in articles for block in article.blocks for each in sentences_of(block.text))
        self.wholes = {"".join(words) for words in (*self.articles, *map(words_of, sentences))}

    def shares(self, words, length):
        def runs(words):
            return {hash(tuple(words[at : at + length])) for at in range(len(words) - length + 1)}

        if length not in self.runs:
            self.runs[length] = set().union(*map(runs, self.articles))
        return not self.runs[length].isdisjoint(runs(words))

    def in_text(self, text, must_end=True):
        problems = {
            "unsafe": UNSAFE.search(text),
            "slur": SLUR.search(text),
            "marker or stray space": MARKER.search(text),
            "unbalanced": not is_balanced(text),
            "unfinished": must_end and self.stops and not FINISHED.search(text),
        }
        return [f"{problem}: {text}" for problem, found in problems.items() if found]

    def in_sentences(self, sentences):
        broken = ["a sentence repeats"] * (len(set(sentences)) < len(sentences))
        for sentence in sentences:
            words = words_of(sentence)
            limit = min(self.max_copy, len(words) * 7 // 10) if len(words) >= 5 else self.max_copy
            broken += self.in_text(sentence) + [f"copied: {sentence}"] * self.shares(words, limit + 1)
            broken += [f"the author's own, whole: {sentence}"] * ("".join(words) in self.wholes)
        return broken

    def in_article(self, article, words):
        broken = []
        if self.shares(words_of(text_of(article)), self.max_copy + 1):
            broken.append(f"copied: {text_of(article)}")
        if article.title and tuple(words_of(article.title)) in self.titles:
            broken.append(f"the archive's own title: {article.title}")
        if abs((length := sum(length_of(block.text) for block in article.blocks)) - words) > words / 10:
            broken.append(f"{length} words, not {words}")
        for straight, curly in (("'", "[‘’]"), ('"', "[“”]")):
            if straight in text_of(article) and re.search(curly, text_of(article)):
                broken.append(f"both straight and curly marks: {text_of(article)}")
        for text in filter(None, (article.title, article.subtitle)):
            broken += self.in_text(text, must_end=False)
        kinds = "".join(block.kind[0] for block in article.blocks)
        if re.search("(?<!i)i(?!i)|(?:^|h)[iq]", kinds):
            broken.append(f"a list of one, or a list or quote with no lead-in: {kinds}")
        for block, follower in zip(article.blocks, [*(b.kind for b in article.blocks[1:]), None], strict=True):
            leads_in = block.text.endswith((":", "：")) and follower in ("item", "quote")
            broken += self.in_text(block.text, must_end=block.kind in ("paragraph", "quote") and not leads_in)
            if block.kind == "heading" and follower in ("heading", None):
                broken.append(f"empty section: {block.text}")
        return broken
