"""A plain, slow checker of the promises. It imports nothing from writealike, so that it shares no mistake with it."""

import re
import unicodedata

UNSAFE = re.compile(r"@\w|https?:|www\.|\w\.(com|org|net|io|gov)\b|\(?\b\d{3}\)?[-. ]\d{3}[-. ]\d{4}\b")
MARKER = re.compile(r"[\x00-\x09\x0b-\x1f]|  |^\s|\s$")
FINISHED = re.compile(r"[.!?…][\"'”’)\]]*$")


def word_of(piece):
    """Letters, digits and the vowel signs of India's scripts, with the signs of C++, C# and .NET."""
    piece, word = piece.casefold(), ""
    for at, char in enumerate(piece):
        is_vowel_sign = unicodedata.category(char)[0] == "M" and "\u0900" <= char <= "\u0dff"
        is_last_sign = char in "+#" and piece[:at].rstrip("+#")[-1:].isalpha()
        is_first_dot = not word and re.match(r"\.[a-z]{2}", piece[at:]) and piece[at - 1 : at] != "."
        if char.isalnum() or is_vowel_sign or is_last_sign or is_first_dot:
            word += char
    return word


def words_of(text):
    return [word for word in map(word_of, text.split()) if word]


def text_of(article):
    return " ".join([article.title or "", article.subtitle or "", *(block.text for block in article.blocks)])


def is_balanced(text):
    opened = []
    for char in text:
        if char in "([{“":
            opened.append(char)
        elif char in ")]}”" and (not opened or opened.pop() != "([{“"[")]}”".index(char)]):
            return False
    return not opened and text.count('"') % 2 == 0


class Checker:
    def __init__(self, articles, max_copy=10):
        self.max_copy = max_copy
        self.articles = [words_of(text_of(article)) for article in articles]
        self.titles = {tuple(words_of(article.title)) for article in articles if article.title}
        self.runs = {}

    def shares(self, words, length):
        def runs(words):
            return {hash(tuple(words[at : at + length])) for at in range(len(words) - length + 1)}

        if length not in self.runs:
            self.runs[length] = set().union(*map(runs, self.articles))
        return not self.runs[length].isdisjoint(runs(words))

    def in_text(self, text, must_end=True):
        problems = {
            "unsafe": UNSAFE.search(text),
            "marker or stray space": MARKER.search(text),
            "unbalanced": not is_balanced(text),
            "unfinished": must_end and not FINISHED.search(text),
        }
        return [f"{problem}: {text}" for problem, found in problems.items() if found]

    def in_sentences(self, sentences):
        broken = ["a sentence repeats"] * (len(set(sentences)) < len(sentences))
        for sentence in sentences:
            words = words_of(sentence)
            limit = min(self.max_copy, len(words) * 7 // 10) if len(words) >= 5 else self.max_copy
            broken += self.in_text(sentence) + [f"copied: {sentence}"] * self.shares(words, limit + 1)
        return broken

    def in_article(self, article, words):
        broken = []
        if self.shares(words_of(text_of(article)), self.max_copy + 1):
            broken.append(f"copied: {text_of(article)}")
        if article.title and tuple(words_of(article.title)) in self.titles:
            broken.append(f"the archive's own title: {article.title}")
        if abs((length := sum(len(block.text.split()) for block in article.blocks)) - words) > words / 10:
            broken.append(f"{length} words, not {words}")
        for straight, curly in (("'", "[‘’]"), ('"', "[“”]")):
            if straight in text_of(article) and re.search(curly, text_of(article)):
                broken.append(f"both straight and curly marks: {text_of(article)}")
        for text in filter(None, (article.title, article.subtitle)):
            broken += self.in_text(text, must_end=False)
        for block, follower in zip(article.blocks, [*(b.kind for b in article.blocks[1:]), None], strict=True):
            leads_in = block.text.endswith(":") and follower in ("item", "quote")
            broken += self.in_text(block.text, must_end=block.kind in ("paragraph", "quote") and not leads_in)
            if block.kind == "heading" and follower in ("heading", None):
                broken.append(f"empty section: {block.text}")
        return broken
