from typing import Any

from rest_framework import serializers

from emotions.methods.catalogue import METHODS, MOST_ADDED
from webapp.core.api.fields import Number, counts_field, integers, numbers, words
from webapp.lab.serializers.figures import QualitySerializer, ScopeSerializer, id_field

MOST_COMPARED = 12  # of saved models, and of methods
MOST_NAMED = 100  # one that is named again counts once


class MethodSerializer(serializers.Serializer):
    name = serializers.CharField()
    summary = serializers.CharField()
    classifiers = words(help_text="The first is the usual one.")
    features = words(help_text="The first is the usual one.")


class PlacedExpressionSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=40)
    valence = Number(min_value=-1, max_value=1)
    arousal = Number(min_value=-1, max_value=1)


class RecipeSerializer(serializers.Serializer):
    method = serializers.CharField(help_text="One of those in `lab/methods/`.")
    classifier = serializers.CharField(allow_null=True, default=None)
    features = serializers.CharField(allow_null=True, default=None)
    added = serializers.ListField(
        child=PlacedExpressionSerializer(), max_length=MOST_ADDED, default=list, help_text="For kriging."
    )

    def validate(self, recipe: dict[str, Any]) -> dict[str, Any]:
        """Fills in the usual options, so that one recipe has one form."""
        if not (method := METHODS.get(recipe["method"])):
            raise serializers.ValidationError(f"Choose a method among {', '.join(METHODS)}.")
        for option, offered in (("classifier", method.classifiers), ("features", method.features)):
            if recipe[option] not in (None, *offered):
                raise serializers.ValidationError(
                    f"The {option} of this method can be: {', '.join(offered) or 'null'}."
                )
            recipe[option] = recipe[option] or next(iter(offered), None)
        return recipe


class NewComparisonSerializer(ScopeSerializer):
    methods = serializers.ListField(child=RecipeSerializer(), max_length=MOST_NAMED, default=list)
    models = serializers.ListField(child=id_field(), max_length=MOST_NAMED, default=list, help_text="Saved ones.")

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        for kind in ("methods", "models"):
            form[kind] = [each for index, each in enumerate(form[kind]) if each not in form[kind][:index]]
            if len(form[kind]) > MOST_COMPARED:
                raise serializers.ValidationError(
                    f"A comparison holds at most {MOST_COMPARED} {kind}; remove some from it first."
                )
        return form


class TurnSerializer(serializers.Serializer):
    direction = serializers.CharField()
    accuracy = numbers(help_text="At each angle.")


class SweepSerializer(serializers.Serializer):
    faces = serializers.IntegerField()
    angles = integers()
    turns = TurnSerializer(many=True)


class PlacedFaceSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    place = numbers(2, help_text="Valence and arousal.")
    spread = numbers(2, help_text="Standard deviations along the long and the short axis.")
    angle = serializers.FloatField(help_text="Of the long axis, in degrees from that of valence.")


class PlaneSerializer(serializers.Serializer):
    hurst = serializers.FloatField()
    expressions = PlacedExpressionSerializer(many=True)
    faces = PlacedFaceSerializer(many=True)


class ComparedSerializer(serializers.Serializer):
    name = serializers.CharField()
    model = serializers.IntegerField(allow_null=True, help_text="Null for the default; with a recipe, a draft to save.")
    recipe = RecipeSerializer(allow_null=True)
    quality = QualitySerializer()
    sweep = SweepSerializer()
    plane = PlaneSerializer(allow_null=True, help_text="For kriging.")


class ScreenedFeatureSerializer(serializers.Serializer):
    feature = serializers.CharField()
    f = serializers.FloatField()
    p = serializers.FloatField()
    significant = serializers.BooleanField()
    boxes = serializers.DictField(child=numbers(5), help_text="By label: least, quartiles and greatest.")


class ScreenSerializer(serializers.Serializer):
    """One-way ANOVA of a family of features."""

    name = serializers.CharField()
    features = ScreenedFeatureSerializer(many=True)


class ComparisonSerializer(serializers.Serializer):
    outdated = serializers.BooleanField(help_text="Examples were added or relabelled since.")
    learned = counts_field()
    tested = counts_field()
    entries = ComparedSerializer(many=True, help_text="The default comes first.")
    screens = ScreenSerializer(many=True)
