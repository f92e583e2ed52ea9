"""The judge of meaning, against Transformers on a tiny random model."""

import pytest
import torch
import transformers
from tiny_bases import VOCABULARY, sample_text, tokenizer

from writealike.engines.transformer.entailment import Entailment

LABELS = ["contradiction", "entailment", "neutral"]


@pytest.mark.parametrize("characters", [12, 90, 600])
def test_it_agrees_with_transformers_near_far_and_past_its_window(tmp_path, characters):
    config = transformers.DebertaV2Config(
        vocab_size=VOCABULARY,
        hidden_size=32,
        pooler_hidden_size=32,
        intermediate_size=48,
        num_hidden_layers=2,
        num_attention_heads=4,
        max_position_embeddings=96,
        position_buckets=16,
        relative_attention=True,
        share_att_key=True,
        position_biased_input=False,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        initializer_range=0.3,
        id2label=dict(enumerate(LABELS)),
        label2id={label: number for number, label in enumerate(LABELS)},
    )
    torch.manual_seed(0)
    model = transformers.DebertaV2ForSequenceClassification(config).eval()
    model.save_pretrained(tmp_path)
    tokenizer().save(str(tmp_path / "tokenizer.json"))

    judge, premise, hypothesis = Entailment(tmp_path), sample_text()[:characters], "The tap drips."
    tokens = judge._tokenizer.encode(premise, hypothesis).ids
    contradiction, entailment, _ = model(torch.tensor([tokens])).logits.softmax(-1)[0].tolist()
    assert judge(premise, hypothesis) == pytest.approx((entailment, contradiction), abs=1e-3)
