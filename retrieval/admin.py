from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from retrieval.forms import ManyFilesField, PaperForm
from retrieval.ingest import retry_import, start_import
from retrieval.models import Corpus, Import, Paper


class CorpusForm(forms.ModelForm[Corpus]):
    uploads = ManyFilesField(label="Add files", required=False, help_text="Choose as many as you like.")

    class Meta:
        model = Corpus
        fields = ["name", "description"]


@admin.register(Corpus)
class CorpusAdmin(admin.ModelAdmin[Corpus]):
    form = CorpusForm
    list_display = ["name", "contents"]
    readonly_fields = ["contents"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Corpus]:
        return super().get_queryset(request).annotate(paper_count=Count("papers"))

    @admin.display(description="Contents", ordering="paper_count")
    def contents(self, corpus: Any) -> str:
        if corpus.pk is None:
            return "Nothing yet"
        return format_html(
            '<a href="{papers}?library__id__exact={id}">Papers ({count})</a> · '
            '<a href="{imports}?library__id__exact={id}">Imports</a>',
            papers=reverse("admin:retrieval_paper_changelist"),
            imports=reverse("admin:retrieval_import_changelist"),
            id=corpus.pk,
            count=corpus.paper_count,
        )

    def save_model(self, request: HttpRequest, obj: Corpus, form: CorpusForm, change: bool) -> None:
        obj.is_corpus = True
        super().save_model(request, obj, form, change)
        for upload in form.cleaned_data["uploads"]:
            start_import(library=obj, upload=upload)
        if count := len(form.cleaned_data["uploads"]):
            self.message_user(request, f"Files queued: {count}. Their progress is under Imports.")


@admin.register(Paper)
class PaperAdmin(admin.ModelAdmin[Paper]):
    form = PaperForm
    list_display = ["title", "year", "library", "page_count"]
    list_filter = ["library"]
    list_select_related = ["library"]
    readonly_fields = ["library", "page_count", "checksum"]
    search_fields = ["title", "doi", "authors"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # papers arrive by import


@admin.register(Import)
class ImportAdmin(admin.ModelAdmin[Import]):
    actions = ["retry"]
    exclude = ["file", "checksum", "attempt", "crashes", "due_at", "finished_at"]
    readonly_fields = ["name", "library", "status", "error", "added", "merged", "warnings", "created_at"]
    list_display = ["name", "library", "status", "added", "merged", "error", "created_at"]
    list_filter = ["status", "library"]
    list_select_related = ["library"]
    search_fields = ["name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # files are uploaded on a corpus's page

    @admin.action(description="Retry the selected failed imports", permissions=["change"])
    def retry(self, request: HttpRequest, imports: QuerySet[Import]) -> None:
        self.message_user(request, f"Imports queued again: {sum(retry_import(job) for job in imports)}.")
