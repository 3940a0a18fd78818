"""Live cameras, over RTSP or as Motion JPEG over HTTP. A slow reader loses frames, and never falls behind."""

import errno
import math
import queue
import ssl
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

import av
import numpy as np
from av.container import InputContainer

from emotions.errors import Fault, InputError
from emotions.media.base import Frame
from emotions.media.packets import Decoder, Packet

KEPT_RATE = 10.0  # frames a second, of Motion JPEG and of video that must be encoded again
TIMEOUT = 10.0  # seconds to wait for the camera's answer, and for each packet
KEY_FRAME_TIMEOUT = 60.0
_LONGEST_WAIT, _FRESH = 2.0, 0.3  # seconds; after a packet that waited longer, none is decoded until a fresh key frame
_MOST_WAITING = 500
_MOST_DRIFT = 2.0  # seconds between the camera's clock and ours

_RTSP = {"format_whitelist": "rtsp", "protocol_whitelist": "tcp,tls", "rtsp_transport": "tcp"}
_HTTP = {"format_whitelist": "mpjpeg,mjpeg,jpeg_pipe", "protocol_whitelist": "http,https,tcp,tls"}
_OPTIONS = {"rtsp": _RTSP, "rtsps": _RTSP, "http": _HTTP, "https": _HTTP}
SCHEMES = tuple(_OPTIONS)
_START_AT_ONCE = {"analyzeduration": "100000", "fpsprobesize": "0", "allowed_media_types": "video"}
_NO_PROXY = {"http_proxy": "none"}  # else the environment's would be given the password and the pictures

_ENDED = "The camera ended the stream."
# FFmpeg's own messages quote the address, password and all.
_CAUSES: dict[type[Exception] | tuple[type[Exception], ...], str] = {
    (av.HTTPUnauthorizedError, av.HTTPForbiddenError): "The camera refused the user name or the password.",
    (av.HTTPNotFoundError, av.HTTPBadRequestError): "The camera has no stream at this path.",
    (av.HTTPOtherClientError, av.HTTPServerError): "The camera answered with an error.",
    ConnectionRefusedError: "Nothing answers at this host and port.",
    (EOFError, ConnectionError): _ENDED,
    OSError: "The camera cannot be reached; check the host's name and the network.",
}
_UNTRUSTED = (
    "The camera's name is unknown, or its certificate is not trusted for that name. "
    "To accept any certificate from it, list its host in MIEN_CAMERA_UNCHECKED_HOSTS."
)
_NO_STREAM = "This address gives neither an RTSP stream nor Motion JPEG; it may be the camera's web page."


class LiveFrame(Frame):
    """`arrived` is on the monotonic clock, and `packets` are the video since the frame before."""

    def __init__(
        self, t: float, rgb: np.ndarray | Callable[[], np.ndarray], arrived: float, packets: Sequence[Packet]
    ) -> None:
        super().__init__(t, rgb)
        self.arrived, self.packets = arrived, packets


class LiveClock:
    """Seconds from the first packet: by the camera's stamps while they keep step with arrivals, else by arrivals."""

    def __init__(self) -> None:
        self._first_arrival: float | None = None
        self._last_stamp: float | None = None
        self._last = self._latest = -1e-3

    def time_of(self, stamp: float | None, arrived: float) -> float:
        if self._first_arrival is None:
            self._first_arrival = arrived
        by_arrival = arrived - self._first_arrival
        t = max(by_arrival, self._latest + 1e-3)
        if stamp is not None and self._last_stamp is not None and stamp != self._last_stamp:
            stamped = self._last + stamp - self._last_stamp  # it steps back for a frame that is decoded out of turn
            t = stamped if abs(stamped - by_arrival) <= _MOST_DRIFT else t
        self._last, self._latest, self._last_stamp = t, max(t, self._latest), stamp
        return round(t, 3)


class Pace:
    """Picks `rate` frames a second. A camera of just that rate loses none to jitter, as it would with fixed ticks."""

    def __init__(self, rate: float) -> None:
        self._step, self._due = 1 / rate, -math.inf

    def is_due(self, t: float) -> bool:
        return t >= self._due

    def takes(self, t: float) -> bool:
        if not self.is_due(t):
            return False
        self._due = max(self._due + self._step, t + self._step / 2)
        return True


class _Arrival(NamedTuple):
    packet: Packet
    at: float


class Stream:
    """One connection to a camera. A thread takes its packets as they come, so none wait in the network's buffers."""

    def __init__(self, url: str, check_certificate: bool = True) -> None:
        self._url, self._options = url, _OPTIONS[urlsplit(url).scheme]
        self._check_certificate = check_certificate
        self._waiting: queue.SimpleQueue[_Arrival | Exception] = queue.SimpleQueue()  # the last says why it ended
        self._closed = False
        self.dropped = 0

    def frames(self, rate: float) -> Generator[LiveFrame, None, None]:
        """Up to `rate` a second, all of one size. It ends with an InputError or a Fault, free of the address."""
        threading.Thread(target=self._receive, daemon=True).start()
        pace, packets = Pace(rate), list[Packet]()
        catching_up, decoded_at, decoder = False, time.monotonic(), None
        try:
            while isinstance(arrival := self._waiting.get(), _Arrival):
                packet, waited = arrival.packet, time.monotonic() - arrival.at
                decoder = decoder or Decoder(packet.codec)
                packets.append(packet)
                if arrival.at - decoded_at > KEY_FRAME_TIMEOUT:
                    raise InputError("The camera sends no picture that Mien can decode.")
                if catching_up := waited > _LONGEST_WAIT or (catching_up and not (packet.key and waited < _FRESH)):
                    self.dropped += 1
                    decoder.start_afresh()
                elif packet.codec != "mjpeg" or pace.is_due(packet.t):  # no other JPEG depends on one
                    for frame in decoder.frames(packet):
                        decoded_at = arrival.at
                        if pace.takes(frame.t):
                            yield LiveFrame(frame.t, partial(getattr, frame, "rgb"), arrival.at, packets)
                            packets = []
            raise arrival
        finally:
            self._closed = True

    def _receive(self) -> None:
        try:
            self._waiting.put(InputError(self._take_packets()))
        except Exception as error:
            fault = Fault.of(error).with_traceback(error.__traceback__)
            if "://" not in str(error):
                fault.add_note(str(error))
            self._waiting.put(fault)

    def _take_packets(self) -> str:
        """Returns why there are no more."""
        connected = False
        try:
            options = {**self._options, **_START_AT_ONCE, **_NO_PROXY, **_tls(self._check_certificate)}
            with av.open(self._url, container_options=options, timeout=TIMEOUT) as container:
                stream = next((stream for stream in container.streams.video if stream.cctx), None)
                if stream is None:
                    return "The camera sends no video that Mien can decode."
                connected = True
                for arrival in self._arrivals(container, stream):
                    if self._closed:
                        break
                    if self._waiting.qsize() >= _MOST_WAITING:
                        return "The camera sends far more than Mien can read."
                    self._waiting.put(arrival)
        except (av.ExitError, TimeoutError):
            return f"The camera sent nothing for {TIMEOUT:g} seconds."
        except (av.FFmpegError, OSError, UnicodeError) as error:
            if not connected:
                return self._cause_of(error)
        return _ENDED

    def _arrivals(self, container: InputContainer, stream: av.VideoStream) -> Iterator[_Arrival]:
        clock, pace = LiveClock(), Pace(KEPT_RATE)
        codec, parameters = stream.cctx.codec.canonical_name, stream.cctx.extradata or b""
        for packet in filter(lambda packet: packet.size, container.demux(stream)):
            stamped, arrived = self._options is _RTSP and packet.pts is not None, time.monotonic()
            t = clock.time_of(float((packet.pts or 0) * packet.time_base) if stamped else None, arrived)
            if codec != "mjpeg" or pace.takes(t):
                # RTSP may give the codec's parameters only once, and a kept stretch must stand alone.
                content = parameters * packet.is_keyframe + bytes(packet)
                yield _Arrival(Packet(t, codec, packet.is_keyframe, content), arrived)

    def _cause_of(self, error: Exception) -> str:
        code = getattr(error, "errno", None)
        if code == errno.EPROTONOSUPPORT:
            return "The camera sends RTSP only over UDP; turn on TCP in its settings."
        # FFmpeg gives a refused certificate and an unknown name the same code.
        if code == errno.EIO and self._url.startswith(("https:", "rtsps:")):
            return _UNTRUSTED
        return next((text for kinds, text in _CAUSES.items() if isinstance(error, kinds)), _NO_STREAM)


def _tls(check_certificate: bool) -> dict[str, str]:
    """FFmpeg checks nothing unless asked, and PyAV's build does not know where this system keeps its authorities."""
    authorities = ssl.get_default_verify_paths().cafile
    return {"tls_verify": str(int(check_certificate)), **({"ca_file": authorities} if authorities else {})}
