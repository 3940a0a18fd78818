from django.urls import path

from webapp.review.marks import views

urlpatterns = [path("marks/", views.MarkList.as_view()), path("marks/<int:pk>/", views.MarkDetail.as_view())]
