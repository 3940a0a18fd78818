"""Restoring a backup into an installation that holds nothing yet."""

import json
import shutil
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import AutoField, Max

from emotions.errors import InputError
from webapp.accounts import audit
from webapp.accounts.models import Action, ApiKey, User
from webapp.core import counters
from webapp.core.jobs import queueing
from webapp.core.machines.models import Machine
from webapp.core.storage import BLOCK_BYTES, bucket, link_into_storage, scratch_file
from webapp.footage import library
from webapp.footage.recordings.models import Recording
from webapp.footage.uploads import receiving
from webapp.footage.uploads.models import Upload
from webapp.ops.backup import tables
from webapp.ops.backup.writing import FILES, FORMAT, MANIFEST, TABLES, finish_entry
from webapp.ops.server import housekeeping

NEWER = "This backup was made by a newer version of Mien."
# The tables of format 1 from which no row went without an entry in the audit log, with their kind there.
AUDITED_KINDS = {
    "recordings_recording": "recording",
    "sources_source": "source",
    "accounts_user": "person",
    "accounts_apikey": "key",
    "alerts_target": "target",
}
IDS_SKIPPED = 10**6


def restore(archive: ZipFile) -> dict[str, Any]:
    """The rows come last and in one transaction, so a restore that fails can be run again."""
    if MANIFEST not in archive.namelist():
        raise InputError("This is not a backup of Mien's.")
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise InputError(NEWER)
    require_unused()
    apps = migrate_to({(app, name) for app, name in manifest["migrations"]})
    restore_files(archive)
    restore_tables(archive, tables.tables_in(apps), manifest.get("counters"))
    with counters.kept():
        housekeeping.migrate()
    if "audit_entry" in manifest:
        finish_entry(manifest["audit_entry"])
    audit.record(Action.CHANGED, detail=f"restored the {title_of(manifest)}", actor=audit.COMMAND_LINE)
    Machine.objects.all().delete()
    queueing.release_all()
    for recording in Recording.objects.filter(pk__in=manifest["deleted_recordings"]):
        library.delete(recording)
    for upload in Upload.objects.filter(pk__in=manifest["ended_uploads"]):
        receiving.discard(upload)
    return manifest


def title_of(manifest: dict[str, Any]) -> str:
    return f"backup of {manifest['made_at'][:19].replace('T', ' ')} UTC"


def require_unused() -> None:
    present = connection.introspection.table_names()
    if any(model._meta.db_table in present and model.objects.exists() for model in (User, ApiKey, Recording)):
        raise InputError("This installation holds accounts or recordings. Restore into a new data folder or database.")
    if Machine._meta.db_table in present and not all(machine.silent for machine in Machine.objects.all()):
        raise InputError("Mien is running on this database. Stop it on every machine first.")


def migrate_to(migrations: set[tuple[str, str]]) -> Any:
    """Give the database the tables of the version that made the backup, and return that version's models."""
    executor = MigrationExecutor(connection)
    if migrations - executor.loader.graph.nodes.keys():
        raise InputError(NEWER)
    if executor.loader.applied_migrations.keys() - migrations:
        raise InputError("A backup of an older version needs a data folder or database on which Mien never ran.")
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], plan=[step for step in plan if (step[0].app_label, step[0].name) in migrations])
    return executor.loader.project_state(sorted(migrations)).apps


def restore_files(archive: ZipFile) -> None:
    entries = [entry for entry in archive.infolist() if entry.filename.startswith(FILES) and not entry.is_dir()]
    needed = (max if bucket() else sum)([0, *(entry.file_size for entry in entries)])
    if needed > shutil.disk_usage(settings.DATA_DIR).free:
        raise InputError(f"The backup needs {needed // 10**6:,} MB, and the data folder's disk has less free.")
    for entry in entries:
        name = entry.filename.removeprefix(FILES)
        with scratch_file("restored") as path:
            with archive.open(entry) as content, path.open("wb") as file:
                shutil.copyfileobj(content, file, BLOCK_BYTES)
            default_storage.delete(name)  # an earlier try may have left it
            link_into_storage(path, name)


@transaction.atomic
def restore_tables(archive: ZipFile, models: dict[str, Any], last_ids: dict[str, int] | None) -> None:
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(models)))  # migrations add rows
    for table, model in models.items():
        with archive.open(f"{TABLES}{table}.jsonl") as lines:
            tables.load(model, lines)
    counters.raise_to(last_ids or estimated_counters(models))


def estimated_counters(models: dict[str, Any]) -> dict[str, int]:
    """Format 1 has none. Where the audit log may not know of every deleted row, as of flags, many ids are skipped."""
    last_ids = {}
    for table, model in models.items():
        if isinstance(model._meta.pk, AutoField):
            highest = model._base_manager.aggregate(id=Max("pk"))["id"] or 0
            if kind := AUDITED_KINDS.get(table):
                named = models["privacy_entry"].objects.filter(kind=kind).values_list("subject_id", flat=True)
                last_ids[table] = max([highest, *(int(pk) for pk in named.distinct() if pk.isdecimal())])
            else:
                last_ids[table] = highest + IDS_SKIPPED
    return last_ids
