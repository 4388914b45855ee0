import pytest
from axe_playwright_python.sync_playwright import Axe

DESKTOP = {"viewport": {"width": 1280, "height": 900}, "color_scheme": "light"}
TABLET = {"viewport": {"width": 820, "height": 1180}, "color_scheme": "dark", "has_touch": True}
on_desktop_and_tablet = pytest.mark.parametrize(
    "look", [DESKTOP, TABLET], ids=["desktop", "tablet"]
)


def assert_accessible(page):
    """No serious axe-core violation in light or in dark, and nothing wider than the screen."""
    for scheme, options in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page, options={"resultTypes": ["violations"], **options})
        serious = [
            (scheme, violation["id"], [node["html"] for node in violation["nodes"]])
            for violation in found.response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert not serious, serious
    page.emulate_media(color_scheme="null")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
