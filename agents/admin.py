from urllib.parse import urlsplit

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters

from agents.endpoints import KEY_PURPOSE, endpoint_of
from agents.llm.errors import ModelError
from agents.models import LabBudget, ModelEndpoint
from projects.sealing import seal


class EndpointForm(forms.ModelForm[ModelEndpoint]):
    key = forms.RegexField(
        r"^[!-~]+$",
        label="API key",
        required=False,
        strip=True,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Stored encrypted, and never shown again. Leave it empty to keep the one that is stored.",
    )

    class Meta:
        model = ModelEndpoint
        fields = ["model", "base_url", "key", "job", "context", "concurrency", "timeout", "input_price", "output_price"]

    def clean_base_url(self) -> str:
        url = str(self.cleaned_data["base_url"])
        try:
            parts = urlsplit(url)
            is_sound = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0 and not parts.username
        except ValueError:
            is_sound = False
        if not is_sound:
            raise forms.ValidationError("Write it like https://api.openai.com/v1, and put any key in the field below.")
        return url

    def clean(self) -> None:
        if key := self.cleaned_data.get("key"):
            self.instance.sealed_key = seal(key, purpose=KEY_PURPOSE)
        elif self.instance.sealed_key and "base_url" in self.changed_data:
            # Otherwise any admin could read a key by pointing its endpoint at a server of their own.
            self.add_error("key", "Enter the key again, since the address has changed.")
        super().clean()


@admin.register(ModelEndpoint)
@method_decorator(sensitive_post_parameters("key"), name="changeform_view")
class EndpointAdmin(admin.ModelAdmin[ModelEndpoint]):
    actions = ["test"]
    form = EndpointForm
    list_display = ["model", "base_url", "job"]

    @admin.action(description="Test the connection", permissions=["change"])
    def test(self, request: HttpRequest, rows: QuerySet[ModelEndpoint]) -> None:
        from agents.llm.probe import probe  # openai is slow to import

        for row in rows:
            try:
                self.message_user(request, probe(endpoint_of(row)))
            except ModelError as error:
                self.message_user(request, f"{row}: {error}", messages.ERROR)


@admin.register(LabBudget)
class LabBudgetAdmin(admin.ModelAdmin[LabBudget]):
    autocomplete_fields = ["lab"]
    list_display = ["lab", "tokens", "cost"]
