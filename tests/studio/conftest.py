import threading

import pytest


class Held:
    """A real voice that stops each time that it reports, until it is let go, as a slow engine would."""

    def __init__(self, voice):
        self._voice = voice
        self.go_on, self.ended, self.completed = threading.Event(), threading.Event(), False

    def __getattr__(self, name):
        return getattr(self._voice, name)

    def write(self, **options):
        return self._hold(self._voice.write, **options)

    def compare(self, **options):
        return self._hold(self._voice.compare, **options)

    def _hold(self, work, on_progress, **options):
        def slowly(progress):
            on_progress(progress)
            self.go_on.wait(0.3)

        try:
            result = work(on_progress=slowly, **options)
            self.completed = True
            return result
        finally:
            self.ended.set()


@pytest.fixture
def held(sample):
    voice = Held(sample)
    yield voice
    voice.go_on.set()
