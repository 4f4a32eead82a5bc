from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "projects"
    verbose_name = "Labs and people"

    def ready(self) -> None:
        from jobs.models import job_changed
        from projects.live.announce import announce_import
        from retrieval.models import Import

        job_changed.connect(announce_import, sender=Import)
