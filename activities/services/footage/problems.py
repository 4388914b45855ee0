"""A camera's one line of trouble, which both the recorder and the workers write."""

from django.db.models import Q

from monitoring.facility.models import Camera

_OF_ANALYSIS = "Cannot analyse: "


def note_problem(camera_id: int, problem: str, of_analysis: bool = False) -> None:
    """With no problem, clear the line, unless it is the other's."""
    problem = (_OF_ANALYSIS * of_analysis + problem)[:300] if problem else ""
    camera = Camera.objects.filter(pk=camera_id).exclude(problem=problem)
    if not problem:
        analysis = Q(problem__startswith=_OF_ANALYSIS)
        camera = camera.filter(analysis if of_analysis else ~analysis)
    if camera.exists():  # Nearly always not, and a read takes no lock.
        camera.update(problem=problem)
