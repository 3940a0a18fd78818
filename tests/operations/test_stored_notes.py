import json
import sqlite3
import tarfile
from contextlib import closing

from tests.operations.make_data_folder import FOLDERS
from tests.server import new_server

# As 0.1.0 stored them. Flag 1 was confirmed by the fixture's key, with a note; flag 100 is a copy with no verdict.
STEPS = [
    (1, "confirmed", "A guard went", "Taras"),
    (1, "dismissed", "A guard went", "Olena"),
    (1, "dismissed", "It was a game", "Taras"),
    (1, "dismissed", "", "Iryna"),
    (100, "open", "Unsure", "Olena"),
]


def test_the_notes_of_0_1_0_become_comments_of_those_who_wrote_them():
    with new_server(scaled=False) as server:
        with tarfile.open(FOLDERS / "0.1.0.tar.xz") as archive:
            archive.extractall(server.data_dir.parent, filter="data")
        with closing(sqlite3.connect(server.data_dir / "mien.sqlite3")) as database, database:
            database.executescript("""
                CREATE TEMP TABLE copy AS SELECT * FROM review_flag WHERE id = 1;
                UPDATE copy SET id = 100, current = 0, verdict_id = NULL;
                INSERT INTO review_flag SELECT * FROM copy;
            """)
            for step in STEPS:
                add = "INSERT INTO review_verdict (flag_id, status, note, by, at) VALUES (?, ?, ?, ?, datetime())"
                verdict = database.execute(add, step).lastrowid
                database.execute(
                    "UPDATE review_flag SET verdict_id = ?, status = ? WHERE id = ?", (verdict, step[1], step[0])
                )
        server.start(key=json.loads((server.data_dir.parent / "expected.json").read_text())["key"])
        judged, unjudged = server.get("flags/1/"), server.get("flags/100/")

    assert [(comment["by"], comment["text"]) for comment in judged["comments"]] == [
        ("fixture (key)", "Біля входу"),
        ("Taras", "A guard went"),
        ("Taras", "It was a game"),
    ]
    history = [(verdict["status"], verdict["by"]) for verdict in judged["history"]]
    assert (history, judged["verdict"]["by"]) == ([("confirmed", "fixture (key)"), ("dismissed", "Olena")], "Olena")
    assert (unjudged["history"], unjudged["comments"][0]["by"], unjudged["verdict"]["note"]) == ([], "Olena", "Unsure")
