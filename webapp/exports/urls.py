from django.urls import path

from webapp.exports import clip_views, views

urlpatterns = [
    path("recordings/<int:pk>/export.json", views.DocumentView.as_view()),
    path("recordings/<int:pk>/readings.csv", views.ReadingsTableView.as_view()),
    path("recordings/<int:pk>/flags.csv", views.FlagsTableView.as_view()),
    path("recordings/<int:pk>/report.pdf", views.ReportView.as_view()),
    path("recordings/<int:pk>/storyboard.png", views.SheetView.as_view()),
    path("recordings/<int:pk>/original", views.OriginalView.as_view()),
    path("flags/<int:pk>/clip.mp4", clip_views.FlagClipFile.as_view()),
    path("flags/<int:pk>/clip/", clip_views.FlagClip.as_view()),
    path("recordings/<int:pk>/clip-preview/", clip_views.Preview.as_view()),
    path("recordings/<int:pk>/clips/", clip_views.ClipList.as_view()),
    path("clips/<int:pk>/", clip_views.ClipDetail.as_view()),
    path("clips/<int:pk>/clip.mp4", clip_views.ClipFile.as_view()),
]
