from rest_framework import serializers

from webapp.core.machines.models import Machine


class ProcessSerializer(serializers.Serializer):
    role = serializers.CharField(help_text="`web`, `housekeeping`, or a worker's lane.")
    name = serializers.CharField()
    up = serializers.BooleanField()
    jobs = serializers.IntegerField(help_text="Those that it holds now.")
    restarts = serializers.IntegerField()


class MachineSerializer(serializers.ModelSerializer):
    processes = ProcessSerializer(many=True)
    silent = serializers.BooleanField()

    class Meta:
        model = Machine
        fields = ["name", "processes", "cores", "load", "disk_free", "disk_total", "silent"]


class QueueLaneSerializer(serializers.Serializer):
    lane = serializers.CharField()
    workers = serializers.IntegerField()
    running = serializers.IntegerField()
    waiting = serializers.IntegerField()
    longest_wait = serializers.FloatField(help_text="Seconds since the oldest waiting job was made.")


class CameraHealthSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="source_id", help_text="That of its source.")
    name = serializers.CharField(source="source.name")
    state = serializers.CharField()
    error = serializers.CharField()
    rate = serializers.FloatField(help_text="Frames read for faces in a second.")
    dropped = serializers.IntegerField()


class SystemSerializer(serializers.Serializer):
    version = serializers.CharField()
    database = serializers.CharField()
    services = serializers.DictField(child=serializers.BooleanField(), help_text="Whether each answers.")
    problems = serializers.ListField(child=serializers.CharField(), help_text="What an administrator should see to.")
    machines = MachineSerializer(many=True)
    lanes = QueueLaneSerializer(many=True)
    cameras = CameraHealthSerializer(many=True)
    recordings = serializers.DictField(child=serializers.IntegerField(), help_text="How many have each status.")
    footage_bytes = serializers.IntegerField()
    open_alerts = serializers.IntegerField()
    deliveries = serializers.DictField(child=serializers.IntegerField(), help_text="Alerts sent out, by status.")
