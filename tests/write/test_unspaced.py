"""Chinese, Japanese and Thai. The sentences are model-written."""

import random
import subprocess
import sys

import pytest
from archives import post, voice_of
from promises import Checker, words_of

import writealike
from writealike import CannotWriteError, OptionError
from writealike.segmentation import split_words
from writealike.store import contents
from writealike.text import tokens
from writealike.write.guards.brackets import is_closed

GARDEN = "周六早上，我去了菜园，韭菜长高了，番茄还是青的，邻居说再等两周就好，我浇了水，拔了草，回家时天已经黑了。"
# A sentence takes one phrase from each line.
PHRASES = {
    "zh": """今天早上， 昨天晚上， 下雨的时候， 周末，
        我 邻居 我们的老师 他的朋友
        在菜园里 在学校 用Python 在「老地方」
        看到了 找到了 画了 讨论了
        一只小猫， 新鲜的番茄， 很多问题（真的）， 那本书，
        然后 所以 但是 后来
        大家 孩子们 妈妈 同事
        都笑了。 回家了。 很高兴！ 没有说话。""",
    "ja": """今朝、 昨日の夜、 雨の日に、 週末は、
        私は 先生が 友達が 母は
        公園で 学校で Pythonで 「秘密の場所」で
        猫を 本を 花を 写真を
        見つけて、 調べて、 描いて、 探して、
        それから すぐに あとで 静かに
        家に 駅に 店に 部屋に
        帰りました。 行きました。 入りました！ 戻りました。""",
    "th": """เมื่อเช้านี้ เมื่อวานตอนเย็น วันหยุดที่แล้ว ตอนฝนตก
        ฉัน เพื่อนของเขา คุณครู น้องสาว
        ไปตลาด ไปโรงเรียน อยู่บ้าน ไปทะเล
        เพื่อซื้อ เพื่อดู เพื่อหา เพื่อเก็บ
        ผลไม้ หนังสือ ดอกไม้ อาหาร
        และ แต่ แล้ว ส่วน
        แม่ พ่อ เด็ก พี่ชาย
        ก็ดีใจมาก ก็กลับบ้าน ก็หัวเราะ ก็นอนหลับ""",
}
WORDS = {"zh": "番茄", "ja": "写真", "th": "หนังสือ"}
each_language = pytest.mark.parametrize("language", PHRASES)


def archive(language):
    rng, slots = random.Random(0), [line.split() for line in PHRASES[language].splitlines()]

    def paragraph():
        return (" " if language == "th" else "").join("".join(map(rng.choice, slots)) for _ in range(3))

    return [post(paragraph(), paragraph(), paragraph(), title=rng.choice(slots[4])) for _ in range(4)]


def test_punctuation_and_names_stay_on_their_words():
    assert split_words("他说：“我用C++和.NET。”apt，dpkg") == [
        "他",
        "说：",
        "“我",
        "用",
        "C++",
        "和",
        ".NET。”",
        "apt，",
        "dpkg",
    ]


@each_language
@pytest.mark.parametrize("engine", ["markov", "ngram"])
def test_the_promises_hold(language, engine):
    voice = writealike.learn(archive(language))
    checker = Checker(voice.articles, stops=language != "th")
    said, article = voice.say(100, engine=engine, seed=0), voice.write(words=150, engine=engine, seed=0)
    assert checker.in_sentences(said) + checker.in_article(article, 150) == []
    assert not any(line in source.text() for line in said for source in voice.articles)
    assert language == "th" or " " not in "".join([*said, *(block.text for block in article.blocks)])


@each_language
def test_steering_follows_the_words(language):
    voice, word = writealike.learn(archive(language)), WORDS[language]
    for option in ("include", "about", "start", "end"):
        lines = voice.say(3, seed=0, **{option: word})
        assert all(word in line and (language == "th" or " " not in line) for line in lines)
    assert not any(word in line for line in voice.say(50, ban=word, seed=0))
    assert all(12 <= len(words_of(line)) <= 15 for line in voice.say(10, min_words=12, max_words=15, seed=0))


def test_a_paragraph_among_english_never_comes_back_whole():
    voice = voice_of(GARDEN, "The watering log lives in a small spreadsheet that I keep on my phone.")
    with pytest.raises(CannotWriteError, match="copied the archive"):
        voice.say(seed=0)
    assert GARDEN in voice.say(2, max_copy="off", seed=0)


def test_check_counts_and_quotes_a_copy():
    [run] = voice_of(GARDEN).check(f"He wrote 如下：{GARDEN}完").runs
    assert (run.text, run.words, run.first) == (GARDEN, len(words_of(GARDEN)), 2)


def test_tokens_of_the_users_own_hide_no_copy():
    line = "周六早上 我去了菜园 韭菜长高了 番茄还是青的 邻居说再等两周就好"
    assert writealike.learn_text(line, pretokenized=True).check(line).longest == len(words_of(line))


def test_a_voice_saved_with_uncut_text_is_mended(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(contents, "_DERIVED", "derived2/")
        earlier.setattr(tokens, "with_joints", lambda text: text)
        voice_of(GARDEN).save(tmp_path / "old.voice")
    assert writealike.load(tmp_path / "old.voice").check(GARDEN).longest == len(words_of(GARDEN))


@pytest.mark.parametrize(
    "text, closed",
    [("他说「好」。", True), ('他说"好"。', True), ("他说：“好。”", True), ("他说「好。", False), ("好）。", False)],
)
def test_brackets_close(text, closed):
    assert is_closed(text) == closed


def test_english_never_loads_the_dictionaries():
    code = "import sys, writealike; writealike.learn_text('“Café,” he said.').say(max_copy='off'); print(*sys.modules)"
    assert (
        "icu4py" not in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    )


@pytest.mark.parametrize("engine", ["transformer", "lstm"])
@pytest.mark.parametrize("language", [*PHRASES, "de"])
def test_tune_says_that_its_base_knows_only_english(language, engine):
    german = [post(f"Das ist nicht der Tag {n}, und ich gehe mit der Katze zu Haus {n}. " * 20) for n in range(12)]
    voice = writealike.learn(german if language == "de" else archive(language))
    with pytest.raises(OptionError, match=r"knows English.*--base"):
        voice.tune(engine=engine)
