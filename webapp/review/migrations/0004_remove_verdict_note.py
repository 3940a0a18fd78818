from django.db import migrations


class Migration(migrations.Migration):
    """Apart from the one before, since PostgreSQL alters no table whose rows changed in the same transaction."""

    dependencies = [("review", "0003_notes_become_comments")]

    operations = [migrations.RemoveField("verdict", "note")]
