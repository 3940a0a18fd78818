from django.urls import path

from webapp.accounts import administration, audit_views, views
from webapp.accounts.oidc import views as oidc

urlpatterns = [
    path("session/", views.SessionView.as_view()),
    path("session/password/", views.PasswordView.as_view()),
    path("session/oidc/", oidc.Departure.as_view()),
    path("session/oidc/callback/", oidc.Callback.as_view()),
    path("setup/", views.SetupView.as_view()),
    path("people/", administration.PersonList.as_view()),
    path("people/<int:pk>/", administration.PersonDetail.as_view()),
    path("keys/", administration.KeyList.as_view()),
    path("keys/<int:pk>/", administration.KeyDetail.as_view()),
    path("audit/", audit_views.EntryList.as_view()),
    path("audit.csv", audit_views.EntryTable.as_view()),
]
