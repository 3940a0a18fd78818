from django.urls import path

from webapp.review.site import views

urlpatterns = [
    path("site/", views.SiteView.as_view()),
    path("site/timeline/", views.SiteTimelineView.as_view()),
    path("site/alerts/", views.SiteAlertsView.as_view()),
    path("site/recordings/", views.PlaylistView.as_view()),
    path("site/find/", views.FindView.as_view()),
    path("site/cameras/", views.CamerasView.as_view()),
    path("site/trends/", views.TrendsView.as_view()),
    path("site/trends.csv", views.TrendsFileView.as_view()),
]
