import shutil
import struct
import zlib

from tests.needs import need
from tests.operations.test_faults import CAPS
from tests.server import MIEN, running_server


def dark_png(path, side):
    def part(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    packer = zlib.compressobj(1)
    rows = b"".join(packer.compress(b"\0" + b"\x20" * 3 * side) for _ in range(side)) + packer.flush()
    header = part(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + part(b"IDAT", rows) + part(b"IEND", b""))
    return path


def test_a_photo_just_inside_the_limit_is_read_under_the_cap_on_memory(tmp_path):
    need(shutil.which("prlimit"), "needs prlimit, of util-linux")
    with running_server(mien=[*CAPS, *MIEN]) as server:
        recording = server.wait(server.upload(dark_png(tmp_path / "large.png", 14_400)))
    assert (recording["status"], recording["error"], recording["width"]) == ("done", None, 14_400)
