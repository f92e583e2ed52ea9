import markovify
import pytest

import writealike

TEXT = "The cat sat on the mat. The cat ran off. A dog sat on the cat."


@pytest.mark.parametrize("compiled", [False, True])
def test_a_saved_model_gives_the_chain_of_its_text(tmp_path, compiled):
    model = markovify.Text(TEXT)
    (tmp_path / "model.json").write_text((model.compile() if compiled else model).to_json())
    voice = writealike.learn(tmp_path / "model.json")
    assert voice.next("The cat") == {"sat": 0.5, "ran": 0.5}
    assert voice.check(TEXT).longest == len(TEXT.split())


@pytest.mark.parametrize("model", [markovify.Text(TEXT, retain_original=False), markovify.Text(TEXT).chain])
def test_a_model_without_its_sentences_is_refused(tmp_path, model):
    (tmp_path / "model.json").write_text(model.to_json())
    with pytest.raises(writealike.ReadError, match="nothing to check copies against"):
        writealike.learn(tmp_path / "model.json")
