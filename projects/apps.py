from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "projects"
    verbose_name = "Labs and people"

    def ready(self) -> None:
        from jobs.models import job_changed
        from projects.live.announce import announce_library_job
        from retrieval.models import Import, Reembedding

        for kind in (Import, Reembedding):
            job_changed.connect(announce_library_job, sender=kind)
