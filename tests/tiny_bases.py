"""Real Transformers models, small enough to make in a moment."""

import functools
import shutil

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

import writealike
from writealike.sample import sample_paths

VOCABULARY = 1200


@functools.cache
def sample_text():
    articles = writealike.learn(sample_paths()).articles
    return "".join(f"<|endoftext|>\n{article.markdown()}".replace("\n\n", "\n") for article in articles)


@functools.cache
def tokenizer():
    trained = ByteLevelBPETokenizer()
    trained.train_from_iterator([sample_text()], VOCABULARY, special_tokens=["<|endoftext|>"], show_progress=False)
    return trained


def save_base(folder, family="llama", steps=0, window=256, seed=0, **settings):
    """With `steps`, it is pretrained on the sample archive just long enough to spell."""
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4, "max_position_embeddings": window}
    if family != "gpt2":
        sizes |= {"intermediate_size": 160, "num_key_value_heads": 2, "head_dim": 16}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=VOCABULARY, bos_token_id=0, eos_token_id=0, **sizes | settings
    )
    torch.manual_seed(seed)
    model = transformers.AutoModelForCausalLM.from_config(config)
    with torch.no_grad():
        # Biases start at 0 and norms at 1, where a mistake in using them would not show.
        for weight in model.parameters():
            weight += 0.1 * torch.randn_like(weight) * (weight.ndim == 1)
    stream = torch.tensor(tokenizer().encode(sample_text()).ids).unfold(0, 64, 1)
    optimizer = torch.optim.AdamW(model.parameters(), 5e-3)
    for _ in range(steps):
        batch = stream[torch.randint(len(stream), (16,))]
        model(batch, labels=batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer().save(str(folder / "tokenizer.json"))
    return str(folder)


def with_chat_form(base, folder):
    """A copy that passes for a base that follows instructions."""
    shutil.copytree(base, folder)
    turn = "{% for m in messages %}<|endoftext|>{{ m.content[:40] }}\n{% endfor %}"
    (folder / "chat_template.jinja").write_text(turn)
    (folder / "tokenizer_config.json").write_text('{"eos_token": "<|endoftext|>"}')
    return str(folder)
