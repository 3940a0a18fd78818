"""A silent H.264 copy of a video that browsers cannot play."""

from emotions.media.copies import write_h264
from webapp.core.jobs.running import Claim
from webapp.core.storage import scratch_file, storing
from webapp.footage import announce
from webapp.footage.media import open_footage
from webapp.footage.recordings.models import Playback, Recording

FRAME_RATE = 30


def copy(claim: Claim, recording: int) -> None:
    row = Recording.objects.get(pk=recording)
    with scratch_file("playback.mp4") as path:
        write_h264(claim.through(open_footage(row).frames(FRAME_RATE)), path)
        with storing(path, f"{row.folder}/playback.mp4") as stored_as, claim.finishing():
            row.playback, row.playback_copy = Playback.READY, stored_as
            row.save(update_fields=["playback", "playback_copy"])
            announce.recording_changed(row)


def fail(cause: Exception, recording: int) -> None:
    Recording.objects.filter(pk=recording).update(playback=Playback.FAILED, playback_error=str(cause))
    announce.recording_changed(Recording.objects.get(pk=recording))
