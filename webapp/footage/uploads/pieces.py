"""
An upload's pieces in the storage, so that any web server can go on with it. Its local file is then only a copy, which
a server brings up to date before it appends. In the embedded deployment only a restored upload has such pieces.
"""

from io import BufferedRandom
from shutil import copyfileobj

from webapp.core.api.errors import Refusal
from webapp.core.storage import blocks_of, bucket, link_into_storage, names_in, scratch_file
from webapp.footage.uploads.models import Upload


def name_of(upload: Upload, start: int, end: int) -> str:
    return f"{upload.folder}/{start}-{end}"


def share(upload: Upload, file: BufferedRandom, start: int) -> None:
    """Store the bytes from `start` on."""
    if bucket() and start < upload.offset:
        with scratch_file("piece") as piece:
            with piece.open("wb") as copy:
                file.seek(start)
                copyfileobj(file, copy)
            link_into_storage(piece, name_of(upload, start, upload.offset))


def catch_up(upload: Upload, file: BufferedRandom) -> None:
    """Make the local file hold exactly the bytes that were acknowledged. A crash may have left more."""
    if file.seek(0, 2) < upload.offset:
        # A piece that was sent twice has a suffix. Two requests that raced leave two pieces with the same start.
        spans = {name: name.rpartition("/")[2].partition("_")[0].split("-") for name in names_in(upload.folder)}
        for start, end, name in sorted((int(start), int(end), name) for name, (start, end) in spans.items()):
            if start <= file.tell() < min(end, upload.offset):
                file.seek(start)
                file.writelines(blocks_of(name))
        if file.tell() < upload.offset:
            raise Refusal(410, "gone", "The data of this upload is no longer stored; start it again.")
    file.truncate(upload.offset)
    file.flush()
    file.seek(0)
