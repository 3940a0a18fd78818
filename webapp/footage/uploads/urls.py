from django.urls import path

from webapp.footage.uploads import views

urlpatterns = [
    path("uploads/", views.UploadList.as_view()),
    path("uploads/<uuid:pk>/", views.UploadDetail.as_view()),
]
