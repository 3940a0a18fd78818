"""Small clips and photos composed from the public-domain portrait that scikit-image ships."""

from functools import cache

import av
import cv2
import numpy as np
from skimage import data

from emotions.media.base import Frame
from emotions.media.copies import write_h264

SIZE = (480, 270)
_FACE_WIDTH, _FACE_CENTRE = 92, np.array([74, 104])  # within the head that is cut out


@cache
def _head():
    return data.astronaut()[18:198, 150:300]


def picture(faces, size=SIZE):
    """A grey room with a head for each (x, y, face width). Later ones stand in front."""
    canvas = np.full((size[1], size[0], 3), 120, np.uint8)
    for x, y, width in faces:
        scale = width / _FACE_WIDTH
        head = cv2.GaussianBlur(_head(), (0, 0), 0.35 / scale) if scale < 1 else _head()
        placement = np.column_stack([np.eye(2) * scale, (x, y) - scale * _FACE_CENTRE])
        cv2.warpAffine(head, placement, size, canvas, borderMode=cv2.BORDER_TRANSPARENT)
    return canvas


def three_people(t):
    return [(x + 5 * np.sin(t + x), 130, 60) for x in (100, 240, 380)]


def write_clip(path, seconds=4, faces_at=three_people, size=SIZE, rate=10):
    """An H.264 MP4 that browsers play. By default three smiling people sway side by side."""
    write_h264((Frame(n / rate, picture(faces_at(n / rate), size)) for n in range(round(seconds * rate))), path)
    return path


def encode(
    path,
    pictures,
    codec="libx264",
    container=None,
    rate=25,
    options=None,
    pixels="yuv420p",
    prepare=None,
    muxing=None,
    keys=(),
):
    """Any other kind of video. `prepare` may change the stream before it is written, and `keys` force key frames."""
    with av.open(str(path), "w", format=container, container_options=muxing) as file:
        stream = file.add_stream(codec, rate=rate, options=options)
        stream.cctx.height, stream.cctx.width = pictures[0].shape[:2]
        stream.cctx.pix_fmt = pixels
        if prepare:
            prepare(stream)
        for number, rgb in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), format="rgb24")
            if number in keys:
                frame.pict_type = av.video.frame.PictureType.I
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def write_tracks(path, pictures, container="mp4", sound=None):
    """Two seconds, with a video track for each picture, and perhaps noise in the encoding `sound`."""
    noise = np.random.default_rng(0)
    with av.open(str(path), "w", format=container) as file:
        streams = [file.add_stream("libx264", rate=10) for _ in pictures]
        for stream, rgb in zip(streams, pictures, strict=True):
            stream.cctx.height, stream.cctx.width = rgb.shape[:2]
        if sound:
            audio = file.add_stream(sound, rate=48000)
            samples = av.AudioFrame.from_ndarray(noise.integers(-999, 999, (1, 192000), np.int16), layout="stereo")
            samples.sample_rate, samples.pts = 48000, 0
            file.mux([*audio.encode(samples), *audio.encode()])
        for number in range(21):
            for stream, rgb in zip(streams, pictures, strict=True):
                frame = av.VideoFrame.from_ndarray(np.roll(rgb, 3 * number, axis=1), format="rgb24")
                file.mux(stream.encode(frame if number < 20 else None))
    return path
