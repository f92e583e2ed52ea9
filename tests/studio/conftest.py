import threading

import pytest


class Held:
    """A real voice that stops after each sentence until it is let go, as a slow engine would."""

    def __init__(self, voice):
        self._voice = voice
        self.go_on, self.ended, self.completed = threading.Event(), threading.Event(), False

    def __getattr__(self, name):
        return getattr(self._voice, name)

    def write(self, on_progress, **options):
        def slowly(article):
            on_progress(article)
            self.go_on.wait(0.2)

        try:
            article = self._voice.write(on_progress=slowly, **options)
            self.completed = True
            return article
        finally:
            self.ended.set()


@pytest.fixture
def held(sample):
    voice = Held(sample)
    yield voice
    voice.go_on.set()
