from django.contrib.auth.middleware import LoginRequiredMiddleware


class GuardMiddleware(LoginRequiredMiddleware):
    """Everything needs a login unless its view says otherwise."""
