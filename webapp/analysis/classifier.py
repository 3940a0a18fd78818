"""The model that a source or an analysis uses. Loaded models are kept, since a version never changes."""

from functools import cache, lru_cache

from emotions.classifiers.base import Model
from emotions.classifiers.files import load_model
from emotions.errors import InputError
from webapp.analysis.assignments import assigned_to
from webapp.analysis.models import ModelUse, ModelVersion
from webapp.core.storage import local_path
from webapp.footage.recordings.models import Analysis, Recording


@cache
def default_model() -> Model:
    return load_model()


@lru_cache(maxsize=8)
def stored_model(stored_as: str) -> Model:
    return load_model(local_path(stored_as))


def load(version: ModelVersion | None) -> Model:
    if version is None:
        return default_model()
    if version.retired_at:
        raise InputError(f"The model {version} has been retired; try again with another.")
    return stored_model(version.stored_as)


def model_of_source(source: int) -> Model:
    """The same object for as long as the source keeps its model."""
    return load(assigned_to(source))


def model_of_analysis(analysis: Analysis) -> Model:
    """That of its source when this was first asked, so that all segments agree."""
    recording = analysis.recording
    first_use = {"model": None if recording.sample else assigned_to(recording.source_id)}
    return load(ModelUse.objects.get_or_create(analysis=analysis, defaults=first_use)[0].model)


def model_of(recording: Recording) -> Model:
    return model_of_analysis(recording.current)
