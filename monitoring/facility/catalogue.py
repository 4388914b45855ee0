"""Changes to the objects and activity types that the whole home shares."""

import hashlib
from collections.abc import Iterable
from functools import partial
from io import BytesIO

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.text import capfirst, slugify
from PIL import Image

from monitoring.facility.models import ActivityType, ObjectPicture, ObjectTemplate
from vision.findings import UNKNOWN_OBJECT
from vision.scene import ActivityRule

# What a scene file can hold.
MAX_PICTURES = 50
MAX_ENTRIES = 100

Catalogue = type[ObjectTemplate] | type[ActivityType]


def name_for(catalogue: Catalogue, label: str) -> str:
    """The name in scene files and results. It stays when the label is changed."""
    check_space(catalogue)
    taken = {UNKNOWN_OBJECT, *catalogue.objects.values_list("name", flat=True)}
    stem = slugify(label, allow_unicode=True).replace("-", "_")[:55] or "item"
    names = (stem, *(f"{stem}_{number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name not in taken)


def check_space(catalogue: Catalogue) -> None:
    if catalogue.objects.count() >= MAX_ENTRIES:
        kinds = catalogue._meta.verbose_name_plural
        raise ValidationError(f"A home may have {MAX_ENTRIES} {kinds} at most.")


def label_for(name: str) -> str:
    return str(capfirst(name.replace("_", " ")))


def template_named(name: str) -> ObjectTemplate:
    if known := ObjectTemplate.objects.filter(name=name).first():
        return known
    check_space(ObjectTemplate)
    return ObjectTemplate.objects.create(name=name, label=label_for(name))


def adopt_rule(rule: ActivityRule) -> None:
    """Adds the rule as an activity type, unless the home has one of that name."""
    templates = [template_named(name) for name in rule.objects]
    if not ActivityType.objects.filter(name=rule.name).exists():
        check_space(ActivityType)
        limits = rule.model_dump(exclude={"objects"})
        if max(rule.min_objects, rule.min_appearances) > MAX_ENTRIES:
            raise ValidationError(f"The counts of {rule.name} may be {MAX_ENTRIES} at most.")
        ActivityType.objects.create(label=label_for(rule.name), **limits).templates.set(templates)


def unseen_pictures(
    template: ObjectTemplate, pictures: Iterable[Image.Image]
) -> dict[str, Image.Image]:
    """Those that the object does not have yet, by digest."""
    known = list(template.pictures.values_list("digest", flat=True))
    digests = {hashlib.sha256(picture.tobytes()).hexdigest(): picture for picture in pictures}
    unseen = {digest: picture for digest, picture in digests.items() if digest not in known}
    if len(known) + len(unseen) > MAX_PICTURES:
        raise ValidationError(
            f"{template} would have more than {MAX_PICTURES} pictures. Three to five are enough."
        )
    return unseen


def add_pictures(template: ObjectTemplate, pictures: Iterable[Image.Image]) -> int:
    """Returns how many were new. PNG is exact, so an exported picture is known when it returns."""
    unseen = unseen_pictures(template, pictures)
    for digest, picture in unseen.items():
        content = BytesIO()
        picture.save(content, "PNG", compress_level=1)
        file = ContentFile(content.getvalue(), f"{digest[:24]}.png")
        ObjectPicture.objects.create(template=template, file=file, digest=digest)
    return len(unseen)


def remove_pictures(pictures: Iterable[ObjectPicture]) -> None:
    for picture in pictures:
        transaction.on_commit(partial(picture.file.delete, save=False))
        picture.delete()
