"""Short ways to say what a reading holds."""

_MARKS = {"heading": "## ", "paragraph": "", "quote": "> ", "item": "- "}


def outline(article):
    return [_MARKS[block.kind] + block.text for block in article.blocks]


def only(reading):
    (article,) = reading.articles
    return article


def titles(reading):
    return [article.title for article in reading.articles]


def bodies(reading):
    return [outline(article) for article in reading.articles]
