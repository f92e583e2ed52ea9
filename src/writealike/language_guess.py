"""Which language a text is in, by its most frequent words or its script."""

import unicodedata
from collections import Counter

# Frequent words of the languages that sentencex has rules for. Any other language is split as English is.
_TELLTALES = {
    "en": "the and of to is that it with was this",
    "bg": "и на да се е за от че са това",
    "da": "og at det er til af ikke med jeg på",
    "de": "der die und das ist nicht ein zu mit ich",
    "el": "και το να του η της την που με είναι",
    "es": "de la que el y los las por una es",
    "fi": "ja on ei että oli se hän mutta kun ovat",
    "fr": "de la le et les des est que une pas",
    "it": "di che il la è per non un della sono",
    "nl": "de het een en van ik niet dat op zijn",
    "pl": "się nie w z że na jest do jak ale",
    "pt": "de que o não do da em uma é os",
    "ru": "и в не на что я с он как это",
    "sk": "sa je na že v sú ako aj ale som",
}
_TELLTALES_AT_LEAST = 0.08  # of the words
# Scripts that all but name their language. Japanese comes first, since it is written in Chinese characters too.
_SCRIPTS = {
    "HIRAGANA": "ja", "HANGUL": "ko", "CJK": "zh", "THAI": "th", "LAO": "lo", "KHMER": "km", "MYANMAR": "my",
    "HEBREW": "he", "GREEK": "el",
}  # fmt: skip
_SCRIPT_AT_LEAST = 0.2  # of the letters
_LETTERS_READ = 2_000


def guess_language(sample: str) -> str:
    counts = Counter(sample.lower().split())
    return max(_TELLTALES, key=lambda code: sum(counts[word] for word in _TELLTALES[code].split()))


def is_plainly(language: str, sample: str, at_least: float = _TELLTALES_AT_LEAST) -> bool:
    words = sample.lower().split()
    return sum(map(words.count, _TELLTALES[language].split())) > at_least * len(words)


def language_tag(sample: str) -> str:
    """For a page's `lang`. It is "und", for undetermined, unless the text bears the guess out."""
    scripts = Counter(unicodedata.name(c, "").partition(" ")[0] for c in sample[:_LETTERS_READ] if c.isalpha())
    for script, language in _SCRIPTS.items():
        if scripts[script] > _SCRIPT_AT_LEAST * scripts.total():
            return language
    language = guess_language(sample)
    return language if is_plainly(language, sample, _TELLTALES_AT_LEAST / 2) else "und"
