from django.apps import AppConfig


class AgentsConfig(AppConfig):
    name = "agents"

    def ready(self) -> None:
        from agents.actions import announce_run
        from jobs.models import job_changed

        job_changed.connect(announce_run, sender=self.get_model("Run"))
