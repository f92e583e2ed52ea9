import zipfile

import pytest

from writealike.read import ReadOptions, read


@pytest.fixture
def save(tmp_path):
    """Saves {name: text or bytes} as a folder or a zip, and returns its path."""

    def save(files, name="archive"):
        path = tmp_path / name
        if path.suffix:
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, content in files.items():
                    archive.writestr(member, content)
            return path
        path.mkdir()
        for member, content in files.items():
            (path / member).parent.mkdir(parents=True, exist_ok=True)
            (path / member).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(params=["export", "export.zip"])
def read_export(request, save):
    """Reads an export, once unpacked and once zipped. A later call with no files reads it with other options."""
    paths = []

    def read_export(files=None, **options):
        if files:
            paths.append(save(files, request.param))
        return read(paths[-1], ReadOptions(**options))

    return read_export


@pytest.fixture
def read_file(tmp_path):
    """Reads one file that is given by name."""

    def read_file(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read(tmp_path / name, ReadOptions(**options))

    return read_file
