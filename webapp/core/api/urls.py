from django.urls import path

from webapp.core.api import docs

urlpatterns = [
    path("docs/", docs.DocsView.as_view()),
    path("docs/<name>", docs.DocsView.as_view()),
]
