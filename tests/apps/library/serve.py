"""Fill a new database, print a free port and serve on it."""

import os
import secrets
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application

CONTRIB = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")


def configure(folder):
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        DEBUG=True,
        SECRET_KEY=secrets.token_hex(),
        ROOT_URLCONF="library.admin",
        STATIC_URL="/static/",
        MEDIA_ROOT=folder / "media",
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "db"}},
        INSTALLED_APPS=[*(f"django.contrib.{name}" for name in CONTRIB), "library"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
    )


def populate():
    # Models can be imported only once Django is set up.
    from django.contrib.auth.models import User

    from .models import Author, Book, Genre

    call_command("migrate", run_syncdb=True, verbosity=0)
    User.objects.create_superuser(os.environ["LIBRARY_USER"], "", os.environ["LIBRARY_PASSWORD"])
    authors = [Author.objects.create(name=f"Author {number:02}") for number in range(1, 41)]
    for name in ("Drama", "History", "Poetry", "Travel"):
        Genre.objects.create(name=name)
    for title, author in zip(("Rivers", "Mountains", "Deserts"), authors, strict=False):
        Book.objects.create(title=title, author=author)


if __name__ == "__main__":
    configure(Path(os.environ["LIBRARY_FOLDER"]))
    application = StaticFilesHandler(get_wsgi_application())
    populate()
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(application)
    print(server.server_port, flush=True)
    server.serve_forever()
