import pytest

from carromcam.scoring.errors import NotationError
from carromcam.scoring.text_files import read_text


def read(folder, content):
    (folder / "game.txt").write_bytes(content)
    return read_text(folder / "game.txt", NotationError)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text", ["-", "#\n", "# José v Zoë\nwhite\n", "# Søren v Müller\r\n\u2013\r\n", "pä$$w0rd-£9€", "/_ñX"]
)
def test_a_short_file_is_read_to_the_letter(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_may_be_mostly_in_another_script(tmp_path, encoding):
    text = "# নুসরাত বনাম রহিম\n-\n"
    assert read(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize("content", [b"white\0", b"white\nblack\n\0\n", b"white\n\0black\n", b"# Jos\xe9\nwhite\0\n"])
def test_a_stray_nul_is_not_taken_for_utf_16(tmp_path, content):
    with pytest.raises(NotationError, match="not a text file"):
        read(tmp_path, content + b"\n" * (len(content) % 2))
