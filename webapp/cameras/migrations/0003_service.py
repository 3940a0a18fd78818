"""Cameras and folders are claimed themselves, and kept video moves from rows to segment files."""

from typing import Any

from django.db import migrations, models

PACKETS_A_SEGMENT = 50
CLAIM: dict[str, models.Field] = {
    "claim": models.UUIDField(help_text="Set by the worker that holds it.", null=True),
    "worker": models.CharField(blank=True, max_length=300),
    "heartbeat": models.DateTimeField(db_index=True, null=True),
}


def move_to_segments(apps: Any, schema_editor: Any) -> None:
    from emotions.media.packets import Packet
    from webapp.footage.kept_video import write_segment

    rows = apps.get_model("live", "KeptPacket").objects.order_by("pk")
    for recording, folder in set(rows.values_list("recording", "recording__folder_name")):
        ids = list(rows.filter(recording=recording).values_list("pk", flat=True))
        for number, first in enumerate(range(0, len(ids), PACKETS_A_SEGMENT)):
            some = rows.filter(pk__in=ids[first : first + PACKETS_A_SEGMENT])
            write_segment(f"recordings/{folder}", number, [Packet(p.t, p.codec, p.key, bytes(p.content)) for p in some])


class Migration(migrations.Migration):
    dependencies = [("live", "0002_coverage")]
    operations = [
        migrations.RunPython(move_to_segments),
        migrations.DeleteModel("KeptPacket"),
        *(migrations.RemoveField("camera", name) for name in ("picture", "scene", "reported_at", "wanted_until")),
        *(
            migrations.AddField(model, name, field.clone())
            for model in ("camera", "watchedfolder")
            for name, field in CLAIM.items()
        ),
    ]
