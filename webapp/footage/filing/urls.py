from django.urls import path

from webapp.footage.filing import views

urlpatterns = [
    path("filing/preview/", views.PreviewView.as_view()),
    path("filing/choices/", views.ChoicesView.as_view()),
]
