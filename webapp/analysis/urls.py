from django.urls import path

from webapp.analysis import photos

urlpatterns = [path("analyze/", photos.PhotoView.as_view())]
