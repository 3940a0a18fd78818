from django.urls import path

from webapp.review import views

urlpatterns = [
    path("flags/", views.FlagList.as_view()),
    path("flags/<int:pk>/", views.FlagDetail.as_view()),
    path("flags/<int:pk>/verdict/", views.VerdictView.as_view()),
    path("flags/<int:pk>/comments/", views.CommentList.as_view()),
    path("recordings/<int:pk>/corrections/", views.CorrectionList.as_view()),
    path("recordings/<int:pk>/corrections/<int:correction>/", views.CorrectionDetail.as_view()),
    path("recordings/<int:pk>/storyboard/", views.StoryboardView.as_view()),
    path("recordings/<int:pk>/storyboard/reset/", views.StoryboardReset.as_view()),
    path("recordings/<int:pk>/storyboard/<int:scene>/", views.SceneDetail.as_view()),
]
