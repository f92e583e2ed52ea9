import shutil
from dataclasses import replace

import pytest
from archives import post, with_engine

import writealike
from writealike import Block, OptionError, VoiceFileError, WouldDropEnginesError
from writealike.sample import sample_paths


@pytest.fixture
def saved(tmp_path):
    def bytes_of(voice):
        voice.save(tmp_path / "me.voice", force=True)
        return (tmp_path / "me.voice").read_bytes()

    return bytes_of


def test_adding_and_removing_give_the_same_file_as_learning_anew(saved):
    a, b = sample_paths()[:12], sample_paths()[12:]
    only_a, both, only_b = (saved(writealike.learn(paths)) for paths in (a, a + b, b))
    voice = writealike.learn(a)
    assert voice.add(b).added == 8
    assert saved(voice) == both
    assert voice.add(b).unchanged == 8
    assert saved(voice) == both
    assert voice.remove(b).removed == 8
    assert saved(voice) == only_a
    voice.add(b)
    voice.remove(a)
    assert saved(voice) == only_b


@pytest.mark.parametrize("edit", [{"title": "A new title"}, {"date": None, "source": None}, {"blocks": ()}])
def test_an_edited_post_replaces_its_old_version(sample, saved, edit):
    edited = replace(sample.articles[3], **edit)
    edited = replace(edited, blocks=(*edited.blocks[1:], Block("paragraph", "A new last word.")))
    expected = saved(writealike.learn([*sample.articles[:3], edited, *sample.articles[4:]]))
    voice = writealike.learn(sample.articles)
    change = voice.add([edited, sample.articles[4]])
    assert (change.added, change.replaced, change.unchanged) == (0, 1, 1)
    assert saved(voice) == expected


def test_a_different_post_never_replaces_one(sample):
    first = sample.articles[0]
    reissue, excerpt = replace(first, title="Again", date="2099-01-01"), post(first.blocks[1].text, title=first.title)
    assert writealike.learn(sample.articles).add([reissue, excerpt]).added == 2


def test_removing_by_title_or_by_the_path_of_a_deleted_file(tmp_path):
    paths = [shutil.copy(path, tmp_path) for path in sample_paths()[:3]]
    voice = writealike.learn(paths)
    first, _, third = voice.articles
    (tmp_path / sample_paths()[1].name).unlink()
    voice.remove(paths[1], title=third.title.upper())
    assert voice.articles == (first,)
    for arguments in {"title": "No such post"}, {"sources": paths[2]}, {"title": first.title}, {}:
        with pytest.raises(OptionError):
            voice.remove(**arguments)


def test_an_engine_goes_with_a_post_that_it_learned_from_once_that_is_agreed(sample):
    voice = with_engine(sample)
    assert voice.remove(sample.articles[-1]).dropped == []
    edited = replace(sample.articles[0], blocks=sample.articles[0].blocks[1:])
    voice.add(edited)
    with pytest.raises(WouldDropEnginesError, match="--yes"):
        voice.remove(edited)
    assert (len(voice.articles), voice.engines[-1]) == (19, "transformer")
    assert voice.remove(edited, drop_engines=True).dropped == ["transformer"]
    assert voice.engines == ["markov", "ngram"]


def test_of_two_writers_at_once_neither_loses_their_work(sample, tmp_path):
    path = tmp_path / "me.voice"
    writealike.learn(sample.articles[:3]).save(path)
    one, other = writealike.load(path), writealike.load(path)
    one.add(sample.articles[3:5])
    other.add(sample.articles[5])
    one.save(path)
    one.save(path)
    with pytest.raises(VoiceFileError, match="saved as") as error:
        other.save(path)
    [rescued] = tmp_path.glob("me-*.voice")
    assert rescued.name in str(error.value)
    assert [len(writealike.load(file).articles) for file in (path, rescued)] == [5, 4]


def test_posts_are_told_apart_by_their_files(tmp_path):
    def write(name, date, text):
        (tmp_path / name).write_text(f"---\ntitle: Weeknotes\ndate: {date}\n---\n{text}")
        return tmp_path / name

    voice = writealike.learn(write("a.md", "2023-01-01", "I planted beans."))
    assert voice.add(write("b.md", "2023-01-01", "My boat sank.")).added == 1
    assert voice.add(write("b.md", "2023-02-01", "It was raised.")).replaced == 1
    assert [article.blocks[0].text for article in voice.articles] == ["I planted beans.", "It was raised."]


def test_an_excerpt_does_not_replace_the_whole_post(sample):
    excerpt = replace(sample.articles[0], source="feed.xml", blocks=sample.articles[0].blocks[:1])
    assert writealike.learn(sample.articles).add(excerpt).unchanged == 1
