"""An engine that answers from a script, since no tiny base can say a text again."""

from pathlib import Path

import numpy as np
from tiny_bases import VOCABULARY

from writealike.engines.neural import NeuralEngine
from writealike.engines.transformer.template import ChatForm, ChatTemplate


class Template(ChatTemplate):
    """Token 0 parts the turns. It remembers the leads, which are how an answer is begun for the engine."""

    def __init__(self, base):
        super().__init__(Path(base, "tokenizer.json"), 0, ChatForm(*[[0]] * 5))
        self.leads = []

    def encode(self, role, text):
        tokens = super().encode(role, text)
        self.leads += [tokens] * text.startswith("...")
        return tokens


class Scripted(NeuralEngine):
    """It wants to answer each draft with `reply(draft)`, and each note with `expand(note)`.

    `bare` is a real engine, to draft with.
    """

    name, rewrites, rewinds = "transformer", True, True

    def __init__(self, base, reply, bare=None, expand=None):
        super().__init__(Template(base), VOCABULARY, None)
        self.reply, self.bare, self.read, self.prompts = reply, bare, {}, set()
        self.expand = expand

    def assistant(self, adapted):
        return (self, self.template) if adapted else self.bare.assistant(adapted)

    def slots(self, count):
        return self

    def snapshot(self, slot):
        return slot, len(self.read.get(slot, []))

    def restore(self, slot, snapshot):
        self.read[slot] = self.read.get(snapshot[0], [])[: snapshot[1]]

    def feed(self, tokens):
        logits, template = np.zeros((len(tokens), VOCABULARY), np.float32), self.template
        for row, (slot, fed) in zip(logits, tokens.items(), strict=True):
            read = self.read[slot] = self.read.get(slot, []) + list(fed)
            *_, given, begun = [0, 0, *(at + 1 for at, token in enumerate(read) if token == 0)]
            if leads := [lead for lead in template.leads if read[begun : begun + len(lead)] == lead]:
                begun, given = begun + max(map(len, leads)), read[given : begun - 1]
                self.prompts.add(template.decode("paragraph", read[:begun]))
                wanted = template.encode("paragraph", " " + self.reply(template.decode("paragraph", given)))
            elif self.expand:
                wanted = template.encode(
                    "paragraph", self.expand(template.decode("paragraph", read[given : begun - 1]))
                )
            else:
                continue
            row[[*wanted, 0][min(len(read) - begun, len(wanted))]] = 40
        return logits

    def surprisal(self, tokens):
        raise NotImplementedError
