from tests.support.care import care  # noqa: F401
