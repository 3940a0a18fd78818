"""What happens to footage. Each is sent in the transaction that stores it, which a failing receiver undoes."""

from django.dispatch import Signal

recording_added = Signal()  # recording
recording_grew = Signal()  # recording, whose original is now longer
recording_moved = Signal()  # recording, now in its new source
picture_changed = Signal()  # recording, now turned or stretched in another way
recording_changed = Signal()  # recording, perhaps a stale copy; under the lock of its stream of events
enforcing_retention = Signal()  # claim, source (its id), days; outside any transaction
deleting_recording = Signal()  # recording, whose rows are still there
camera_fell_silent = Signal()  # source, since, cause
camera_came_back = Signal()  # source
