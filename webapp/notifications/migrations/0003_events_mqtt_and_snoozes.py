import django.db.models.deletion
from django.db import migrations, models

import webapp.notifications.models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0002_jobs"),
        ("recordings", "0006_next_analysis"),
        ("review", "0004_remove_verdict_note"),
        ("sources", "0002_first_source"),
    ]

    operations = [
        migrations.CreateModel(
            name="DiskWarning",
            fields=[
                ("host", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("level", models.PositiveSmallIntegerField(choices=[(0, "Fine"), (1, "Low"), (2, "Full")], default=0)),
            ],
        ),
        migrations.CreateModel(
            name="OngoingFlag",
            fields=[
                (
                    "flag",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="review.flag",
                    ),
                ),
                ("people", models.PositiveIntegerField()),
                ("strength", models.FloatField()),
                ("expressions", models.JSONField(help_text="All that it has had.")),
            ],
        ),
        migrations.CreateModel(
            name="Snooze",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="sources.source",
                    ),
                ),
                ("by", models.CharField(max_length=150)),
                ("until", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="delivery",
            name="ordering_key",
            field=models.CharField(blank=True, help_text="A target gets those of one key in order.", max_length=32),
        ),
        migrations.AddField(
            model_name="delivery",
            name="reached",
            field=models.JSONField(default=list, help_text="Those of several recipients who have it, as digests."),
        ),
        migrations.AddField(
            model_name="rule",
            name="events",
            field=models.JSONField(default=webapp.notifications.models.usual_events),
        ),
        migrations.AddField(
            model_name="target",
            name="connection_error",
            field=models.TextField(blank=True, default="", help_text="Why an MQTT broker is not connected."),
        ),
        migrations.AddField(
            model_name="target",
            name="url_changed_at",
            field=models.DateTimeField(help_text="Earlier tries say nothing of the present address.", null=True),
        ),
        migrations.AlterField(
            model_name="target",
            name="kind",
            field=models.CharField(
                choices=[("webhook", "Webhook"), ("apprise", "Apprise"), ("mqtt", "Mqtt")], max_length=16
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("status", "waiting")), fields=["target", "ordering_key"], name="outbox_in_order"
            ),
        ),
    ]
