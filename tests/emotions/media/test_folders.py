import os

from emotions.media.folders import files_under


def names_under(folder, **options):
    return [os.path.relpath(path, folder) for path in files_under(str(folder), **options)]


def test_linked_folders_are_searched_once_and_clutter_never(tmp_path):
    for name in ("in/b.mp4", "in/a/c.mp4", "in/@eaDir/b.jpg", "in/.hidden.mp4", "other disk/d.mp4"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "in/linked").symlink_to(tmp_path / "other disk")
    (tmp_path / "in/a/back").symlink_to(tmp_path / "in")
    assert names_under(tmp_path / "in") == ["b.mp4", "a/c.mp4", "linked/d.mp4"]
    assert names_under(tmp_path / "in", follow_links=False) == ["b.mp4", "linked", "a/back", "a/c.mp4"]


def test_a_folder_that_cannot_be_listed_is_not_passed_over(tmp_path, closed_folder):
    closed_folder(tmp_path / "night")
    assert names_under(tmp_path) == ["night"]
