import subprocess
import sys

from django.template.loader import render_to_string

from tests.support.site import environment


def test_the_deployment_check_is_clean_with_an_https_address(tmp_path):
    checked = subprocess.run(
        [sys.executable, "manage.py", "check", "--deploy", "--fail-level=WARNING"],
        env=environment(tmp_path, WARDLIGHT_URL="https://care.example.org"),
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stderr


def test_the_error_page_needs_neither_a_request_nor_the_database():
    assert "check on residents in person" in render_to_string("500.html")


def test_a_wrong_address_and_a_stale_form_are_explained(db, client):
    assert "Nothing here" in client.get("/nowhere/").text
    assert "WARDLIGHT_URL" in client.get("/login/", headers={"Host": "elsewhere.example"}).text
    client.handler.enforce_csrf_checks = True
    assert "out of date" in client.post("/login/").text
