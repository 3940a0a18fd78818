from typing import Any

from django.db import migrations
from django.db.models import CharField, Value
from django.db.models.functions import Cast, Concat

from webapp.notifications import services


def put_in_order(apps: Any, _: Any) -> None:
    deliveries = apps.get_model("alerts", "Delivery").objects
    of_cameras = deliveries.filter(recording=None).exclude(source=None)
    of_cameras.update(ordering_key=Concat(Value("camera:"), Cast("source", CharField())))
    deliveries.exclude(flag=None).update(ordering_key=Concat(Value("flag:"), Cast("flag", CharField())))


def show_settings(apps: Any, _: Any) -> None:
    for target in apps.get_model("alerts", "Target").objects.filter(kind="apprise"):
        if service := services.describe(target.url):
            target.address = service.address
            target.save(update_fields=["address"])


class Migration(migrations.Migration):
    dependencies = [("alerts", "0003_events_mqtt_and_snoozes")]
    operations = [migrations.RunPython(step, migrations.RunPython.noop) for step in (put_in_order, show_settings)]
