from django.urls import path

from webapp.ops.system import views

urlpatterns = [
    path("system/", views.SystemView.as_view()),
    path("metrics", views.MetricsView.as_view()),
]
