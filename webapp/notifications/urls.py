from django.urls import path

from webapp.notifications import snoozes, views

urlpatterns = [
    path("webhooks/", views.TargetList.as_view()),
    path("webhooks/<int:pk>/", views.TargetDetail.as_view()),
    path("webhooks/<int:pk>/test/", views.TrialView.as_view()),
    path("webhooks/<int:pk>/secret/", views.SecretView.as_view()),
    path("deliveries/", views.DeliveryList.as_view()),
    path("deliveries/<int:pk>/resend/", views.ResendView.as_view()),
    path("snoozes/", snoozes.SnoozeList.as_view()),
    path("sources/<int:pk>/snooze/", snoozes.SnoozeView.as_view()),
]
