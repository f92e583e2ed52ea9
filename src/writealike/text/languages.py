"""The little that depends on the language: its function words, and the words that join a list."""

from collections.abc import Sequence

from writealike.article import Article
from writealike.language_guess import guess_language, is_plainly

# Spelled as `fold_word` spells them. A fixed list also sees the words that an author avoids.
FUNCTION_WORDS = """
a about after again against all almost already also although always am among an and another any anything are around
as at be because been before being between both but by can cannot cant could did didnt do does doesnt dont down
during each either else enough even ever every few first for from had has have he her here him his how however i id
if ill im in instead into is isnt it its itself ive just least less let like many may me might more most much must
my neither never no nor not nothing now of off often on once one only or other our out over own perhaps quite rather
really same shall she should since so some something still such than that thats the their them then there theres
these they theyre this those though through thus to too under until up upon us very was we well were what when where
whether which while who whose why will with within without wont would yet you youll your youre youve
"""
SMALL_TALK = """
anyone get got hello hey hi know lol oh ok okay please say tell thank thanks think thoughts want whats wondering
yeah yes
"""
"""These two fill an English message whatever it is about, and an archive of essays has them too seldom to show it."""

MANNER_WORDS = """
absolutely accordingly actually additionally admittedly albeit alas amazing amidst amongst anyhow anyway apparently
arguably awesome awfully basically besides certainly clearly compelling completely comprehensive consequently
considerably conversely crucial crucially daunting definitely delve delves delving effectively effortlessly elevate
embark embrace emphasize empower empowers enhance enhances ensure ensures ensuring entirely especially essential
essentially eventually evidently exceedingly extremely facilitate facilitates fairly fascinating finally firstly
fortunately foster fostering fosters frankly frequently fundamentally furthermore generally genuine genuinely gonna
gotta gradually hence henceforth holistic honestly hopefully impactful importantly increasingly incredible incredibly
indeed inevitably inherently insightful interestingly intricate intriguing invaluable kinda largely lastly leverage
leverages leveraging likewise literally maybe meaningful meanwhile merely meticulous meticulously moreover mostly
multifaceted myriad namely naturally nevertheless nonetheless notably noteworthy notwithstanding nuanced numerous
obviously occasionally overall paramount particularly pivotal plethora precisely presumably pretty primarily probably
profound profoundly rarely regarding regardless relatively remarkable remarkably robust seamless seamlessly secondly
seldom showcase significant significantly similarly simply somewhat specifically straightforward streamline strive
subsequently substantial substantially surely surprisingly testament thankfully thereby therefore thereof thoughtful
totally transformative truly typically ultimately underscore underscores undoubtedly unfortunately unprecedented
usually utilise utilize utilized utilizing utterly valuable various versatile vibrant vital whereas whereby wherein
whilst wonderful
"""
"""English words that a writer may take or leave, on any subject."""

# Each language's "and", and how it opens a list of further things.
_LIST_WORDS = {
    "en": ("and", "Also "), "bg": ("и", "Също: "), "da": ("og", "Desuden: "), "de": ("und", "Außerdem: "),
    "el": ("και", "Επίσης: "), "es": ("y", "Además: "), "fi": ("ja", "Lisäksi: "), "fr": ("et", "Et aussi\xa0: "),
    "it": ("e", "Inoltre: "), "nl": ("en", "Verder: "), "pl": ("i", "Ponadto: "), "pt": ("e", "E ainda: "),
    "ru": ("и", "А также: "), "sk": ("a", "Ďalej: "),
}  # fmt: skip
_SAMPLE_BLOCKS = 200
_LAST_LATIN = "\u024f"
_AND_AT_LEAST = 0.005  # of the words; in each of these languages it is about one in forty


def list_words(language: str, sample: str) -> tuple[str, str]:
    """What stands before a list's last item, and before a further list. Only commas, unless `sample` bears it out."""
    conjunction, further = _LIST_WORDS.get(language, ("", ""))
    words = sample.lower().split()
    return (f" {conjunction} ", further) if words.count(conjunction) > _AND_AT_LEAST * len(words) else (", ", "")


def is_foreign_to_english(sample: str) -> bool:
    """Whether a text is plainly in another language: by its script, or by that language's most frequent words."""
    letters = list(filter(str.isalpha, sample))
    # A letter of Chinese says as much as three of English, so the count goes by bytes.
    if sum(len(letter.encode()) for letter in letters if letter > _LAST_LATIN) > len("".join(letters).encode()) / 2:
        return True
    return (language := guess_language(sample)) != "en" and is_plainly(language, sample)


def sample_of(articles: Sequence[Article]) -> str:
    """Enough text to tell the language by, from all over an archive."""
    blocks = [block for article in articles for block in article.blocks]
    return " ".join(block.text[:300] for block in blocks[:: len(blocks) // _SAMPLE_BLOCKS + 1])
