import re
from collections.abc import Callable
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from retrieval.models import Paper
from retrieval.readers.identifiers import clean_arxiv_id, clean_doi
from retrieval.shelving import as_tag


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    """Takes empty files too: their import fails with the cause, and the other files go on."""

    widget = ManyFilesInput

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_empty_file=True, **options)

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [upload for item in data or [None] if (upload := clean_one(item, initial))]


class AuthorsField(forms.CharField):
    """Authors as people type them: one to a line, as "Family, Given"."""

    widget = forms.Textarea(attrs={"rows": 4})

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list):
            return "\n".join(", ".join(filter(None, [name["family"], name.get("given")])) for name in value)
        return value

    def clean(self, value: Any) -> list[dict[str, str]]:
        names = [line.partition(",") for line in super().clean(value).splitlines() if line.strip(" ,")]
        if any(len(family + given) > 500 for family, _, given in names):
            raise forms.ValidationError("A name is longer than 500 characters. Put each author on a line.")
        return [{"family": family.strip(), "given": given.strip()} for family, _, given in names]


class TagsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(dict.fromkeys(filter(None, map(as_tag, re.split("[,，]", super().clean(value))))))


class PaperForm(forms.ModelForm[Paper]):
    title = forms.CharField(max_length=2000, widget=forms.Textarea(attrs={"rows": 2}))
    authors = AuthorsField(required=False, help_text="One to a line, as “Family, Given”.")
    year = forms.IntegerField(required=False, min_value=1, max_value=9999)
    url = forms.URLField(label="URL", required=False, max_length=2000, assume_scheme="https")
    tags = TagsField(required=False, max_length=2000, help_text="Separated by commas.")

    class Meta:
        model = Paper
        fields = ["title", "authors", "year", "venue", "doi", "arxiv_id", "url", "tags", "abstract"]
        widgets = {"abstract": forms.Textarea(attrs={"rows": 5})}

    def clean_title(self) -> str:
        return " ".join(self.cleaned_data["title"].split())

    def clean_doi(self) -> str:
        return self._identifier("doi", clean_doi, "10.1000/xyz123")

    def clean_arxiv_id(self) -> str:
        return self._identifier("arxiv_id", clean_arxiv_id, "2004.07180")

    def _identifier(self, name: str, clean: Callable[[str], str | None], example: str) -> str:
        if not self.cleaned_data[name]:
            return ""
        value = clean(self.cleaned_data[name])
        if value is None:
            raise forms.ValidationError(f"Write it like {example}.")
        if other := self.instance.library.papers.filter(**{name: value}).exclude(pk=self.instance.pk).first():
            raise forms.ValidationError(f"“{other.title}” in this library has it already.")
        return value
