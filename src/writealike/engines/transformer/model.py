"""The transformer as it writes: several texts in one batch, over a cache that ONNX Runtime writes in place."""

import copy
import json
import math
import mmap
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from writealike.engines.neural import Chat, Inference, Logits, NeuralEngine, log_softmax
from writealike.engines.protocol import Calibration, Tuned
from writealike.engines.transformer.adapter import voice_inputs, without_adapter
from writealike.engines.transformer.base import DAMAGED, Architecture, Reference
from writealike.engines.transformer.prepared import ARCHITECTURE, MODEL, TOKENIZER, prepared_folder
from writealike.engines.transformer.template import ChatForm, ChatTemplate, MarkdownTemplate
from writealike.errors import EngineError, VoiceFileError

if TYPE_CHECKING:
    import onnxruntime

_RULED_OUT = -100  # logits
_SCORED_AT_ONCE = 128  # tokens, each with a row of logits


class TransformerEngine(NeuralEngine):
    name = "transformer"
    window: int

    def __init__(self, folder: Path, tuned: Tuned) -> None:
        self._architecture = Architecture(**json.loads((folder / ARCHITECTURE).read_bytes()))
        self.window, self.is_large = self._architecture.window, self._architecture.is_large
        self.rewrites, self._folder, self._chat_form = tuned.rewrites, folder, tuned.settings.get("chat")
        self._is_from_the_hub = bool(tuned.settings.get("revision"))
        self._session = open_session(folder / MODEL, self.is_large)
        template = MarkdownTemplate(folder / TOKENIZER, self._architecture.start_token)
        super().__init__(template, self._session.get_outputs()[0].shape[-1], tuned.calibration)
        shapes = {each.name: each.shape for each in self._session.get_inputs()}
        self._inputs = voice_inputs(tuned, self._architecture, shapes)
        self._no_adapter = without_adapter(shapes)

    def assistant(self, adapted: bool) -> tuple[TransformerEngine, Chat]:
        """It shares the one copy of the base with this engine, and the two may take turns."""
        try:
            form = ChatForm(*self._chat_form)  # type: ignore[misc]
            if not all(type(token) is int and 0 <= token < self.vocabulary_size for part in form for token in part):
                raise TypeError
        except TypeError:
            raise EngineError(DAMAGED) from None
        view = copy.copy(self)
        view.template = chat = ChatTemplate(self._folder / TOKENIZER, self._architecture.start_token, form)
        view._inputs = self._inputs if adapted else self._inputs | self._no_adapter
        # The signs that the author never uses stay ruled out. The rest of the bias was measured on documents.
        bias = np.where(self.calibration.logit_bias < _RULED_OUT, self.calibration.logit_bias, np.float32(0))
        bias[form.end] = 0
        view.calibration = Calibration(bias, self.calibration.repetition)
        return view, chat

    def entailment(self) -> Callable[[str, str], Inference] | None:
        """Whoever keeps the base in a folder of their own may have no hub to fetch it from."""
        from writealike.engines.transformer.entailment import pretrained

        return pretrained() if self._is_from_the_hub else None

    def slots(self, count: int) -> TransformerSlots:
        return TransformerSlots(self._session, self._architecture, count, self._inputs)

    def surprisal(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        slots, costs = self.slots(1), []
        step = min(_SCORED_AT_ONCE, self.window // 2)
        for at in range(0, len(tokens) - 1, step):
            targets = tokens[at + 1 : at + 1 + step]
            context = 0
            if slots.snapshot(0).length + len(targets) > self.window:
                slots.restore(0, Snapshot(0, 0))
                context = self.window // 4
            logits = slots.read(0, tokens[at - context : at + len(targets)], predict_from=context)
            costs.append(-log_softmax(logits)[np.arange(len(targets)), targets])
        return np.concatenate(costs)


def load(tuned: Tuned) -> TransformerEngine:
    """Prepares the decoding model unless the cache has it. Neither case imports torch."""
    if (reference := Reference.of(tuned)).is_a_folder_here:
        reference.base()  # a folder can change under a voice, which a commit on the hub cannot
    folder = prepared_folder(reference.digest, reference.base)
    try:
        return TransformerEngine(folder, tuned)
    except Exception as error:  # damage in the cache; ONNX Runtime raises no narrower type
        if isinstance(error, ModuleNotFoundError | VoiceFileError) or str(error) == DAMAGED:
            raise
        return TransformerEngine(prepared_folder(reference.digest, reference.base, afresh=True), tuned)


class Snapshot(NamedTuple):
    """Going back only shortens a slot: what lies past its end is overwritten in time."""

    slot: int
    length: int


class TransformerSlots:
    rewinds = True

    def __init__(
        self, session: onnxruntime.InferenceSession, architecture: Architecture, count: int, voice: Mapping[str, Logits]
    ) -> None:
        self._session, self._voice = session, voice
        self._lengths = [0] * count
        shape = (
            2 * architecture.layers,
            count,
            architecture.key_heads,
            architecture.window,
            architecture.head_size,
        )
        # Mapped in small pages, the cache takes memory only as far as the slots are filled.
        self._cache = np.frombuffer(mmap.mmap(-1, math.prod(shape)), np.int8).reshape(shape)
        self._bindings: dict[range, onnxruntime.IOBinding] = {}

    def feed(self, tokens: Mapping[int, Sequence[int]]) -> Logits:
        if len(tokens) == 1:
            [(slot, fed)] = tokens.items()
            return self.read(slot, fed, predict_from=len(fed) - 1)
        # The attention operator takes many tokens for one slot, or one token for many.
        for slot, fed in tokens.items():
            if len(fed) > 1:
                self.read(slot, fed[:-1], predict_from=len(fed) - 1)
        # A batch is a contiguous run of slots. An idle one in between takes a token that it does not keep.
        slots = range(min(tokens), max(tokens) + 1)
        logits = self._run(slots, [[tokens[slot][-1] if slot in tokens else 0] for slot in slots], 0)[:, 0]
        for slot in tokens:
            self._lengths[slot] += 1
        return logits if list(tokens) == list(slots) else logits[[slot - slots.start for slot in tokens]]

    def read(self, slot: int, tokens: Sequence[int], predict_from: int) -> Logits:
        """Feed one slot, for the logits after each of `tokens[predict_from:]`."""
        logits: Logits = self._run(range(slot, slot + 1), [tokens], predict_from)[0]
        self._lengths[slot] += len(tokens)
        return logits

    def snapshot(self, slot: int) -> Snapshot:
        return Snapshot(slot, self._lengths[slot])

    def restore(self, slot: int, snapshot: Snapshot) -> None:
        source, length = snapshot
        if source != slot:
            self._cache[:, slot, :, :length] = self._cache[:, source, :, :length]
        self._lengths[slot] = length

    def _run(self, slots: range, tokens: Sequence[Sequence[int]], predict_from: int) -> Logits:
        """Returns (slots, time - predict_from, vocabulary)."""
        positions = np.add.outer(self._lengths[slots.start : slots.stop], np.arange(len(tokens[0])))
        inputs = {
            "tokens": tokens,
            "positions": positions,
            "last_positions": positions[:, -1],
            "longest": [positions.max() + 1],
            "predict_from": [predict_from],
        }
        # The binding refers to these arrays without copying them, so they have to outlive the run.
        arrays = {name: np.array(value, np.int32) for name, value in inputs.items()}
        logits = np.empty((len(slots), len(tokens[0]) - predict_from, self._vocabulary), np.float32)
        binding = self._binding(slots)
        for name, array in arrays.items():
            binding.bind_cpu_input(name, array)
        binding.bind_output("logits", "cpu", 0, np.float32, logits.shape, logits.ctypes.data)
        self._session.run_with_iobinding(binding)
        return logits

    @property
    def _vocabulary(self) -> int:
        return int(self._session.get_outputs()[0].shape[-1])

    def _binding(self, slots: range) -> onnxruntime.IOBinding:
        if slots not in self._bindings:
            binding = self._bindings[slots] = self._session.io_binding()
            for name, array in self._voice.items():
                binding.bind_cpu_input(name, array)
            for number, cache in enumerate(self._cache[:, slots.start : slots.stop]):
                place = ("cpu", 0, np.int8, cache.shape, cache.ctypes.data)
                binding.bind_input(f"past.{number}", *place)
                binding.bind_output(f"present.{number}", *place)
        return self._bindings[slots]


def open_session(model: Path, is_large: bool) -> Any:
    # Only this, set before the import, stops the uploader and the device id. The call below covers an earlier import.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # errors come back as exceptions, and the library never prints
    # The graph is built from fused operators, so looking for more would only slow the start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Packing weights on several threads is quicker, but holds all of them twice for a moment.
    options.add_session_config_entry("session.prepack.enable_parallel", "0" if is_large else "1")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
