from django.urls import path

from webapp.cameras import views

urlpatterns = [
    path("cameras/test/", views.TrialView.as_view()),
    path("cameras/<int:pk>/", views.CameraView.as_view()),
]
