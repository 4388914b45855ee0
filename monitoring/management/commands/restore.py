from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from monitoring.backups import restore_backup
from monitoring.installation import sole_use_of


class Command(BaseCommand):
    help = "Fill an empty installation, on SQLite or PostgreSQL, from a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **_: Any) -> None:
        try:
            with sole_use_of(settings.DATA_DIR):
                restore_backup(file)
        except OSError as error:
            raise CommandError(f"Cannot restore {file}: {error.strerror}.") from error
        self.stdout.write(f"Restored {file}.")
