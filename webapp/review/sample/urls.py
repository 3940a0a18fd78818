from django.urls import path

from webapp.review.sample import views

urlpatterns = [path("recordings/sample/", views.SampleView.as_view())]
