from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from monitoring.accounts import views
from monitoring.accounts.access import unattended

urlpatterns = [
    path(
        "login/", unattended(LoginView.as_view(template_name="accounts/login.html")), name="login"
    ),
    path("logout/", unattended(LogoutView.as_view()), name="logout"),
    path("password/", views.change_password, name="password-change"),
    path("session/", views.time_left, name="session"),
]
