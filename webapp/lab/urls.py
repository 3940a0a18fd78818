from django.urls import path

from webapp.lab.views import examples, maps, tasks, versions

urlpatterns = [
    path("lab/examples/", examples.ExampleList.as_view()),
    path("lab/examples/counts/", examples.ExampleCounts.as_view()),
    path("lab/examples/label/", examples.Labelling.as_view()),
    path("lab/examples/delete/", examples.ExampleDeletion.as_view()),
    path("lab/examples/<int:pk>/face.jpg", examples.ExamplePicture.as_view()),
    path("lab/imports/", examples.Imports.as_view()),
    path("lab/stretches/", examples.Spans.as_view()),
    path("lab/corrections/", examples.Corrections.as_view()),
    path("lab/tasks/", tasks.TaskList.as_view()),
    path("lab/tasks/<int:pk>/", tasks.TaskDetail.as_view()),
    path("lab/maps/", maps.Maps.as_view()),
    path("lab/maps/<int:pk>/", maps.MapDetail.as_view()),
    path("lab/maps/<int:pk>/drawing/", maps.Drawing.as_view()),
    path("lab/maps/<int:pk>/suggestion/", maps.Suggestion.as_view()),
    path("lab/maps/<int:pk>/model/", maps.DrawnModels.as_view()),
    path("lab/methods/", tasks.Methods.as_view()),
    path("lab/comparisons/", tasks.Comparisons.as_view()),
    path("lab/comparisons/<int:pk>/", tasks.ComparisonDetail.as_view()),
    path("lab/trials/", tasks.Trials.as_view()),
    path("lab/trials/<int:pk>/", tasks.TrialDetail.as_view()),
    path("lab/models/", versions.ModelList.as_view()),
    path("lab/models/import/", versions.ModelImport.as_view()),
    path("lab/models/<int:pk>/", versions.ModelDetail.as_view()),
    path("lab/models/<int:pk>/model.mien", versions.ModelFile.as_view()),
    path("lab/sources/<int:pk>/model/", versions.SourceModel.as_view()),
    path("lab/sources/<int:pk>/difference/", versions.Difference.as_view()),
]
