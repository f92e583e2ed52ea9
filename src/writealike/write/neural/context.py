"""What a neural engine sees while it writes a chunk of an article."""

from dataclasses import dataclass, field, replace

from writealike.engines.neural import NeuralEngine, Template, encode_part
from writealike.engines.protocol import Mark
from writealike.write.request import Prompt

_USUAL_WINDOW = 8192  # for an engine that sets no limit, since a snapshot is kept for each token read


@dataclass
class ContextWindow:
    """A head that always stays in the window, and as much of the text after it as fits."""

    template: Template
    size: int
    head: list[int]
    recent: list[int] = field(default_factory=list)
    role: Mark = "paragraph"
    block: list[int] = field(default_factory=list)
    """The text of the open block, with which `recent` ends."""

    @classmethod
    def under(cls, engine: NeuralEngine, parts: Prompt) -> ContextWindow:
        """Where the parts are too long for a head, the earliest lines of the contents go first."""
        template, window = engine.template, engine.window or _USUAL_WINDOW
        spelled = [
            (role, encode_part(template, role, text))
            for role, text in parts
            if template.lists_contents or role != "contents"
        ]
        excess = 1 + sum(len(tokens) for _, tokens in spelled) - window // 3
        head = [template.start]
        for role, tokens in spelled:
            if role == "contents" and excess > 0:
                excess -= len(tokens)
            else:
                head += tokens
        return cls(template, window, head[: window // 3])

    @property
    def longest_sentence(self) -> int:
        """In tokens."""
        return min(200, self.size // 3)

    def open(self, role: Mark, text: str = "") -> None:
        self.role, self.block = role, self.template.encode(role, text)
        if text.endswith("\n"):
            # A line break may be spelled another way when a word follows it, as one will.
            before_a_word = self.template.encode(role, f"{text}a")[:-1]
            self.block = before_a_word if self.template.decode(role, before_a_word) == text else self.block
        self.recent = self.recent + self.template.mark(role) + self.block

    def extend(self, tokens: list[int]) -> None:
        self.block, self.recent = self.block + tokens, self.recent + tokens

    def copy(self) -> ContextWindow:
        return replace(self)  # its lists are replaced and never changed, so they can be shared

    def context(self) -> list[int]:
        """Leaves room for a sentence. The window slides in long strides, since each means reading anew."""
        if len(self.head) + len(self.recent) + self.longest_sentence >= self.size:
            kept = self.recent[-min(self.size // 4, self.size - len(self.head) - self.longest_sentence - 1) :]
            whole_blocks = next((at for at, token in enumerate(kept) if token in self.template.stops), 0)
            self.recent = kept[whole_blocks if whole_blocks < len(kept) // 2 else 0 :]
        return self.head + self.recent
