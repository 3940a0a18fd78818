from django.urls import path

from webapp.incidents import package_views, views

urlpatterns = [
    path("incidents/", views.IncidentList.as_view()),
    path("incidents/<int:pk>/", views.IncidentDetail.as_view()),
    path("incidents/<int:pk>/comments/", views.CommentList.as_view()),
    path("incidents/<int:pk>/suggestions/", views.Suggestions.as_view()),
    path("incidents/<int:pk>/parts/", views.PartList.as_view()),
    path("incidents/<int:pk>/parts/<int:part>/", views.PartDetail.as_view()),
    path("incidents/<int:pk>/parts/<int:part>/clip/", views.PartClip.as_view()),
    path("incidents/<int:pk>/parts/<int:part>/frame.jpg", views.PartFrame.as_view()),
    path("incidents/<int:pk>/package/", package_views.PackageProgress.as_view()),
    path("incidents/<int:pk>/export.zip", package_views.PackageFile.as_view()),
]
