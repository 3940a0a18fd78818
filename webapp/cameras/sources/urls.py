from django.urls import path

from webapp.cameras.sources import views

urlpatterns = [
    path("sources/", views.SourceList.as_view()),
    path("sources/<int:pk>/", views.SourceDetail.as_view()),
    path("sources/<int:pk>/preview/", views.SettingsPreview.as_view()),
    path("sources/<int:pk>/coverage/", views.SourceCoverage.as_view()),
]
