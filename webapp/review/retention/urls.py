from django.urls import path

from webapp.review.retention import views

urlpatterns = [
    path("sources/<int:pk>/privacy/", views.PolicyView.as_view()),
    path("sources/<int:pk>/expiry-preview/", views.ExpiryPreview.as_view()),
    path("recordings/deletion-preview/", views.DeletionPreview.as_view()),
    path("recordings/<int:pk>/keeping/", views.KeepingView.as_view()),
    path("recordings/<int:pk>/hold/", views.HoldView.as_view()),
]
