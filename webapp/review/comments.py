"""Comments accumulate, each with its author, on anything that has a subclass of `Comment`."""

from typing import Any

from rest_framework import serializers

from webapp.core.api.errors import conflict
from webapp.review.models import Comment

LONGEST_COMMENT, MOST_COMMENTS = 5000, 500


class CommentSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    text = serializers.CharField(max_length=LONGEST_COMMENT)
    by = serializers.CharField(read_only=True)
    at = serializers.DateTimeField(read_only=True)


def comments_on(subject: Any) -> list[Comment]:
    """The oldest first."""
    return list(subject.comments.all())


def latest_text(subject: Any) -> str:
    return comments[-1].text if (comments := comments_on(subject)) else ""


def add(subject: Any, **fields: Any) -> Comment:
    if subject.comments.count() >= MOST_COMMENTS:
        raise conflict(f"One {subject._meta.verbose_name} takes at most {MOST_COMMENTS} comments.")
    return subject.comments.create(**fields)
