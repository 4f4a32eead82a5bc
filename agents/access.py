from agents.models import Run
from projects.access import READ, access
from projects.models import Role, User


def access_run(user: User, pk: int, need: Role = READ) -> Run:
    return access(user, Run.objects.select_related("project"), pk, need, lab="project__lab__")
