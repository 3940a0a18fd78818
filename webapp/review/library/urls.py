from django.urls import path

from webapp.review.library import views

urlpatterns = [
    path("recordings/", views.RecordingList.as_view()),
    path("recordings/bulk/", views.BulkView.as_view()),
    path("recordings/sequence/", views.SequenceView.as_view()),
    path("recordings/<int:pk>/", views.RecordingDetail.as_view()),
    path("recordings/<int:pk>/cancel/", views.CancelView.as_view()),
    path("recordings/<int:pk>/retry/", views.RetryView.as_view()),
]
