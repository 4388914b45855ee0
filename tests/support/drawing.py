"""Works the editor and the box as a person does. Places are fractions of the picture."""

TABLE = [(0.178, 0.614), (0.377, 0.614), (0.342, 0.853), (0.085, 0.853)]  # Of the synthetic room.
BED = [(0.6, 0.338), (0.87, 0.338), (0.94, 0.559), (0.61, 0.559)]


def on_stage(page, place):
    stage = page.locator(".stage")
    stage.scroll_into_view_if_needed()
    box = stage.bounding_box()
    return box["x"] + place[0] * box["width"], box["y"] + place[1] * box["height"]


def drag(page, start, end):
    """By touch where the screen has it, and otherwise by mouse."""
    if not page.evaluate("navigator.maxTouchPoints"):
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=2)
        page.mouse.up()
        return
    screen = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        touches = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})


def outline(page, what, corners):
    page.get_by_role("button", name=f"Add {what}", exact=True).click()
    for number, place in enumerate(corners, 1):
        end = on_stage(page, place)
        box = page.get_by_role("button", name=f"Corner {number}", exact=True).bounding_box()
        drag(page, (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), end)
