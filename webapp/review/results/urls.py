from django.urls import path

from webapp.review.results import views

urlpatterns = [
    path("vocabulary/", views.VocabularyView.as_view()),
    path("recordings/<int:pk>/timeline/", views.TimelineView.as_view()),
    path("recordings/<int:pk>/readings/", views.ReadingsView.as_view()),
    path("recordings/<int:pk>/reading/", views.ReadingView.as_view()),
    path("recordings/<int:pk>/video", views.VideoView.as_view()),
    path("recordings/<int:pk>/thumbnail.jpg", views.ThumbnailView.as_view()),
    path("recordings/<int:pk>/frame.jpg", views.FrameView.as_view()),
    path("flags/<int:pk>/before.jpg", views.FlagPictureView.as_view(moment="before")),
    path("flags/<int:pk>/after.jpg", views.FlagPictureView.as_view(moment="after")),
]
