"""Live cameras, over RTSP or as Motion JPEG over HTTP. A slow reader loses frames, and never falls behind."""

import errno
import math
import queue
import ssl
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

import av
import numpy as np
from av.container import InputContainer

from emotions.errors import Fault, InputError
from emotions.media.base import Frame
from emotions.media.corrections import Corrections
from emotions.media.logins import refusal_by
from emotions.media.packets import Decoder, Packet

KEPT_RATE = 10.0  # frames a second, of Motion JPEG and of video that must be encoded again
TIMEOUT = 10.0  # seconds to wait for the camera's answer, and for each packet
KEY_FRAME_TIMEOUT = 60.0
_SHORTEST_SILENCE, _WAIT_STEP = 4.0, 0.25  # seconds
_LONGEST_WAIT = 2.0  # seconds; after a packet that waited longer, the reader goes on with the newest
_MOST_WAITING = 500
_MOST_DRIFT = 2.0  # seconds between the camera's clock and ours

_RTSP = {"format_whitelist": "rtsp", "protocol_whitelist": "tcp,tls", "rtsp_transport": "tcp"}
_HTTP = {"format_whitelist": "mjpeg", "protocol_whitelist": "http,https,tcp,tls"}
_OPTIONS = {"rtsp": _RTSP, "rtsps": _RTSP, "http": _HTTP, "https": _HTTP}
SCHEMES = tuple(_OPTIONS)
_START_AT_ONCE = {"analyzeduration": "100000", "fpsprobesize": "0", "allowed_media_types": "video"}
_NO_PROXY = {"http_proxy": "none"}  # else the environment's would be given the password and the pictures

_ENDED = "The camera ended the stream."
# FFmpeg's own messages quote the address, password and all.
_CAUSES: dict[type[Exception] | tuple[type[Exception], ...], str] = {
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


class Rhythm:
    """How long a camera may be silent before it counts as hung, going by the gaps between its last packets."""

    def __init__(self) -> None:
        self._gaps = deque([TIMEOUT], maxlen=10)
        self._last: float | None = None

    def note(self, arrived: float) -> None:
        if self._last is not None:
            self._gaps.append(arrived - self._last)
        self._last = arrived

    def patience(self) -> float:
        if self._last is None:
            return KEY_FRAME_TIMEOUT  # connecting has its own time limits
        return min(max(3 * max(self._gaps), _SHORTEST_SILENCE), TIMEOUT)


class _Arrival(NamedTuple):
    packet: Packet
    at: float


class Stream:
    """One connection to a camera. A thread takes its packets as they come, so none wait in the network's buffers."""

    def __init__(self, url: str, check_certificate: bool = True, corrections: Corrections | None = None) -> None:
        self._url, self._options = url, _OPTIONS[urlsplit(url).scheme]
        self._check_certificate, self.corrections = check_certificate, corrections or Corrections()
        self._waiting: queue.SimpleQueue[_Arrival | Exception] = queue.SimpleQueue()  # the last says why it ended
        self._closed, self._rhythm = False, Rhythm()
        self.dropped = 0

    def frames(self, rate: float) -> Generator[LiveFrame]:
        """Up to `rate` a second, all of one size. It ends with an InputError or a Fault, free of the address."""
        threading.Thread(target=self._receive, daemon=True).start()
        pace, packets = Pace(rate), list[Packet]()
        decoded_at, decoder = time.monotonic(), None
        try:
            while True:
                *backlog, (packet, arrived) = self._next_arrivals()
                decoder = decoder or Decoder(packet)
                if arrived - decoded_at > KEY_FRAME_TIMEOUT:
                    raise InputError("The camera sends no picture that Mien can decode.")
                passed = [arrival.packet for arrival in backlog]
                _catch_up(decoder, passed, packet)
                self.dropped += len(passed)
                packets += [*passed, packet]
                if packet.codec != "mjpeg" or pace.is_due(packet.t):  # no other JPEG depends on one
                    for frame in decoder.frames(packet):
                        decoded_at = arrived
                        if pace.takes(frame.t):
                            yield LiveFrame(frame.t, partial(getattr, frame, "rgb"), arrived, packets)
                            packets = []
        finally:
            self._closed = True

    def _next_arrivals(self) -> list[_Arrival]:
        """The next one or, if that has waited too long, all that are waiting."""
        arrivals = [self._next_arrival()]
        if time.monotonic() - arrivals[0].at > _LONGEST_WAIT:
            arrivals += [self._next_arrival() for _ in range(self._waiting.qsize())]
        return arrivals

    def _next_arrival(self) -> _Arrival:
        patience = self._rhythm.patience()
        # In steps, so that a pause of this whole process does not count as the camera's silence.
        for _ in range(math.ceil(patience / _WAIT_STEP)):
            with suppress(queue.Empty):
                arrival = self._waiting.get(timeout=_WAIT_STEP)
                if isinstance(arrival, Exception):
                    raise arrival
                self._rhythm.note(arrival.at)
                return arrival
        raise _silence(patience)

    def _receive(self) -> None:
        try:
            self._waiting.put(self._take_packets())
        except Exception as error:
            fault = Fault.of(error).with_traceback(error.__traceback__)
            if "://" not in str(error):
                fault.add_note(str(error))
            self._waiting.put(fault)

    def _take_packets(self) -> InputError:
        """Returns why there are no more."""
        connected, started = False, time.monotonic()
        try:
            options = {**self._options, **_START_AT_ONCE, **_NO_PROXY, **_tls(self._check_certificate)}
            # This reader finds the pictures by their own marks, so it does not matter what a camera puts between them.
            reader = "mjpeg" if self._options is _HTTP else None
            with av.open(self._url, format=reader, container_options=options, timeout=TIMEOUT) as container:
                stream = next((stream for stream in container.streams.video if stream.cctx), None)
                if stream is None:
                    return InputError("The camera sends no video that Mien can decode.")
                if reader and not stream.cctx.width:
                    return self._unopened(None, started)
                connected = True
                for arrival in self._arrivals(container, stream):
                    if self._closed:
                        break
                    if self._waiting.qsize() >= _MOST_WAITING:
                        return InputError("The camera sends far more than Mien can read.")
                    self._waiting.put(arrival)
        except av.ExitError, TimeoutError:
            return _silence(TIMEOUT)
        except (av.FFmpegError, OSError, UnicodeError) as error:
            if not connected:
                return self._unopened(error, started)
        return InputError(_ENDED)

    def _arrivals(self, container: InputContainer, stream: av.VideoStream) -> Iterator[_Arrival]:
        clock, pace = LiveClock(), Pace(KEPT_RATE)
        codec, parameters = stream.cctx.codec.canonical_name, stream.cctx.extradata or b""
        for packet in filter(lambda packet: packet.size, container.demux(stream)):
            stamped, arrived = self._options is _RTSP and packet.pts is not None, time.monotonic()
            t = clock.time_of(float((packet.pts or 0) * packet.time_base) if stamped else None, arrived)
            if codec != "mjpeg" or pace.takes(t):
                # RTSP may give the codec's parameters only once, and a kept stretch must stand alone.
                content = parameters * packet.is_keyframe + bytes(packet)
                yield _Arrival(Packet(t, codec, packet.is_keyframe, content, self.corrections), arrived)

    def _unopened(self, error: Exception | None, started: float) -> InputError:
        if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
            return refusal_by(self._url, self._check_certificate, TIMEOUT)
        # FFmpeg calls an answer that never came invalid data.
        return _silence(TIMEOUT) if time.monotonic() - started >= TIMEOUT else InputError(self._cause_of(error))

    def _cause_of(self, error: Exception | None) -> str:
        code = getattr(error, "errno", None)
        if code == errno.EPROTONOSUPPORT:
            return "The camera sends RTSP only over UDP; turn on TCP in its settings."
        # FFmpeg gives a refused certificate and an unknown name the same code.
        if code == errno.EIO and self._url.startswith(("https:", "rtsps:")):
            return _UNTRUSTED
        return next((text for kinds, text in _CAUSES.items() if isinstance(error, kinds)), _NO_STREAM)


def _catch_up(decoder: Decoder, passed: Sequence[Packet], following: Packet) -> None:
    """Decode as much of the packets that are passed over as the following one needs."""
    keys = [n for n, packet in enumerate([*passed, following]) if packet.key and n]
    if keys:
        decoder.start_afresh()
    for packet in passed[max(keys, default=0) :]:
        decoder.frames(packet)


def _silence(seconds: float) -> InputError:
    return InputError(f"The camera sent nothing for {seconds:.0f} seconds.")


def _tls(check_certificate: bool) -> dict[str, str]:
    """FFmpeg checks nothing unless asked, and PyAV's build does not know where this system keeps its authorities."""
    authorities = ssl.get_default_verify_paths().cafile
    return {"tls_verify": str(int(check_certificate)), **({"ca_file": authorities} if authorities else {})}
