import pytest

import writealike
from writealike.train.lstm.pretrained import fetch_wt103


@pytest.fixture
def archive(state, save_checkpoint, pack, site):
    site.publish(body := pack(save_checkpoint(state)).read_bytes())
    return body


def cached(tmp_path):
    return [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_the_default_base_is_downloaded_once_with_progress(archive, site, sample_file):
    for fractions in ([1], []):
        shown = []
        writealike.load(sample_file).tune("lstm", epochs=0.1, on_progress=shown.append)
        assert [progress.fraction for progress in shown if progress.activity == "downloading wt103"] == fractions
    assert site.requests == 1


@pytest.mark.parametrize(
    ("spoil", "message"),
    [(lambda body: body[:1000], "stopped after 1,000 of"), (lambda body: body[::-1], "not the published file")],
)
def test_a_bad_download_is_not_kept_and_the_next_try_works(
    archive, site, refusal, tune_command, tmp_path, spoil, message
):
    site.sent = spoil(archive)
    assert message in refusal()
    assert cached(tmp_path) == []
    site.sent = None
    assert tune_command().exit_code == 0


@pytest.mark.parametrize("is_down", [False, True])
def test_a_failed_download_names_the_other_bases(site, refusal, is_down):
    if is_down:
        site.shutdown()
        site.server_close()
    message = refusal()
    assert "--base none" in message
    assert "--base PATH/wt103-fwd.tgz" in message


def test_a_damaged_copy_in_the_cache_is_fetched_again(archive):
    fetch_wt103(lambda progress: None).write_bytes(archive[:-1])
    assert fetch_wt103(lambda progress: None).read_bytes() == archive
