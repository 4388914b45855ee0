from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from monitoring.accounts import log
from monitoring.backups import write_backup


class Command(BaseCommand):
    help = "Write the database and all media to one new zip file. Wardlight may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **_: Any) -> None:
        try:
            write_backup(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        log.record(None, log.Action.EXPORT, f"Backup to {file.resolve()}")
        self.stdout.write(f"Backed up to {file}. It holds unmasked footage: guard it.")
