from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand, CommandError

from activities.demo import send_demo_footage
from monitoring.facility.models import Home


class Command(BaseCommand):
    help = "Render the demo's footage and send it to the workers. `serve --demo` runs this."
    requires_system_checks = ()

    def handle(self, **_: Any) -> None:
        if not Home.get().is_demo:
            raise CommandError("This is not the demo home. Run `wardlight serve --demo`.")
        with suppress(KeyboardInterrupt):
            send_demo_footage()
            self.stdout.write("The demo's synthetic footage is with the workers.")
