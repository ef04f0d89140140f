import gzip

import pytest

from warehouse.stores.archive import Archive, UnreadableDocumentError

CONTENT = b"An invented page. " * 1000


def store(home, content=CONTENT):
    return Archive(home).store(content, kind="article", source="manual", name="page.txt")


@pytest.mark.parametrize("content", [CONTENT, gzip.compress(CONTENT), b""], ids=["text", "gzip", "empty"])
def test_a_file_is_stored_as_ordinary_gzip_and_comes_back_as_it_was(home, content):
    archive, document = Archive(home), store(home, content)
    assert archive.read(document) == gzip.decompress(archive.path(document).read_bytes()) == content
    assert archive.path(document).stat().st_size < len(CONTENT) / 15


def test_any_cut_or_changed_byte_gives_the_true_content_or_an_error_and_storing_again_mends_it(home):
    archive, document = Archive(home), store(home)
    path = archive.path(document)
    whole, noticed = path.read_bytes(), 0
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                assert archive.read(document) == CONTENT
            except UnreadableDocumentError:
                noticed += 1
    assert noticed > len(whole) and not archive.is_intact(document)
    assert archive.read(store(home)) == CONTENT


def test_a_plain_copy_of_format_1_is_not_stored_twice_and_is_mended_if_damaged(home):
    archive, document = Archive(home), store(home)
    packed = archive.path(document)
    packed.unlink()
    packed.with_suffix("").write_bytes(CONTENT)
    assert archive.read(store(home)) == CONTENT and not packed.exists()
    packed.with_suffix("").write_bytes(b"damaged")
    assert archive.read(store(home)) == CONTENT
