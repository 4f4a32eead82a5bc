from django.apps import AppConfig
from django.db.models.signals import post_delete


class RetrievalConfig(AppConfig):
    name = "retrieval"
    verbose_name = "Libraries"

    def ready(self) -> None:
        from retrieval.files import discard_file_of

        for model in ("Paper", "Import"):
            post_delete.connect(discard_file_of, sender=self.get_model(model))
