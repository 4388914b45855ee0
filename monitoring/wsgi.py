import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "monitoring.settings")
application = get_wsgi_application()

get_resolver().url_patterns  # noqa: B018  Imports the views, so that no request waits for that.
gc.freeze()  # Or now and then a request pays for a search of all that was imported.
