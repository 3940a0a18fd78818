from django.urls import path

from webapp.cameras.sources import bulk, views

urlpatterns = [
    path("sources/", views.SourceList.as_view()),
    path("sources/bulk/", bulk.AddMany.as_view()),
    path("sources/bulk/recorder/", bulk.RecorderPreview.as_view()),
    path("sources/bulk/table/", bulk.TablePreview.as_view()),
    path("sources/<int:pk>/", views.SourceDetail.as_view()),
    path("sources/<int:pk>/preview/", views.SettingsPreview.as_view()),
    path("sources/<int:pk>/coverage/", views.SourceCoverage.as_view()),
]
