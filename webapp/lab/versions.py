"""Saving models as versions that never change."""

import hashlib
import json
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Max, QuerySet
from rest_framework.exceptions import ValidationError

from emotions.classifiers.base import Model
from emotions.classifiers.files import load_model, read_model_file
from emotions.errors import InputError
from webapp.analysis import classifier
from webapp.analysis.models import ModelVersion
from webapp.core.api.errors import conflict
from webapp.core.storage import delete_folder, link_into_storage, scratch_file
from webapp.lab.serializers.versions import CardSerializer

CARRIED = ("origin", "recipe", "learned", "quality", "baseline")  # the rest of a card is read off the model


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def filed(version: ModelVersion, model: Any) -> Iterator[None]:
    """Store the model, under the version's name and with its card. The file goes again unless the block succeeds."""
    named = copy(model)
    named.name = str(version)
    with scratch_file("model.mien") as path:
        named.save(path, card={fact: version.card[fact] for fact in CARRIED})
        version.sha256, version.holds_examples = digest_of(path), getattr(model, "holds_examples", False)
        version.stored_as = link_into_storage(path, f"lab/{uuid.uuid4()}/model.mien")
    try:
        yield
    except BaseException:
        delete_folder(version.folder)
        raise


def save(version: ModelVersion, model: Model, copy_of: QuerySet[ModelVersion] | None = None) -> ModelVersion:
    """As the next version of its name. A copy holds the examples that its original does, and is retired with them."""
    version.version = 1 + (ModelVersion.objects.filter(name=version.name).aggregate(last=Max("version"))["last"] or 0)
    try:
        with filed(version, model), transaction.atomic():
            version.save()
            if version.holds_examples and copy_of is not None and (original := copy_of.select_for_update().first()):
                if original.retired_at:
                    raise conflict(f"This is {original}, which holds examples and has been retired; train it again.")
                version.held.set(original.held.values_list("pk", flat=True))
    except IntegrityError:
        raise conflict("Someone else has just saved a model of this name; save yours again.") from None
    return version


def save_draft(draft: ModelVersion, name: str, by: str) -> ModelVersion:
    version = ModelVersion(name=name, source_id=draft.source_id, card=draft.card, by=by)
    with transaction.atomic():
        # Held until the copy exists, so that a deletion of its examples finds one or the other.
        if not (original := ModelVersion.objects.filter(pk=draft.pk)).select_for_update():
            raise conflict("Some of the examples in this model were deleted; train it again.")
        return save(version, classifier.load(draft), original)


def import_file(path: Path, name: str | None, source: int | None, by: str) -> ModelVersion:
    from webapp.lab.cards import card_of

    model, same = load_model(path), ModelVersion.objects.filter(sha256=digest_of(path))
    card = card_of(model, f"Imported from a file that names it “{model.name}”")
    # A file from version 0.1.0 holds no card, but its original may be here.
    if carried := read_model_file(path)[0].get("card") or same.values_list("card", flat=True).first():
        card = checked(card, carried)
        card["origin"] += f" (imported from “{model.name}”, with its figures)"
    name = name or re.sub(r"( v\d+)+$", "", model.name).strip()[:200] or "Imported"
    return save(ModelVersion(name=name, source_id=source, card=card, by=by), model, same)


def checked(card: dict[str, Any], carried: Any) -> dict[str, Any]:
    """The card with the facts that a file carried, which anybody may have written."""
    try:
        form = CardSerializer(data=card | {fact: carried[fact] for fact in CARRIED})
        form.is_valid(raise_exception=True)
        json.dumps(form.validated_data, allow_nan=False)
        if not set(form.validated_data["learned"]) <= set(card["labels"]):
            raise ValueError("it learned labels that the model lacks")
    except (KeyError, TypeError, ValueError, ValidationError) as error:
        raise InputError("This model's card is damaged; export the model again.") from error
    return card | {fact: form.validated_data[fact] for fact in CARRIED}
