from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from retrieval.models import Paper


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


class PaperForm(forms.ModelForm[Paper]):
    title = forms.CharField(max_length=1000, widget=forms.Textarea(attrs={"rows": 2}))
    authors = AuthorsField(required=False, help_text="One to a line, as “Family, Given”.")
    url = forms.URLField(label="URL", required=False, max_length=2000, assume_scheme="https")

    class Meta:
        model = Paper
        fields = ["title", "authors", "year", "venue", "doi", "arxiv_id", "url", "abstract"]

    def clean_doi(self) -> str:
        return str(self.cleaned_data["doi"]).lower()
