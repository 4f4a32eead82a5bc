from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth import forms as auth_forms
from django.http import HttpRequest

from projects.models import Lab, Member, Role, Token, User
from retrieval.admin import CorpusAdmin
from retrieval.models import Corpus


class UserCreationForm(auth_forms.AdminUserCreationForm):
    class Meta:
        model = User
        fields = ["email", "name"]


class TokenInline(admin.TabularInline[Token, User]):
    model = Token
    readonly_fields = ["created_at"]
    max_num = 0


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):  # type: ignore[type-arg]  # the stubs assume AbstractUser
    add_form = UserCreationForm
    add_fieldsets = [(None, {"fields": ["email", "name", "password1", "password2"]})]
    fieldsets = [
        (None, {"fields": ["email", "name", "password"]}),
        ("Permissions", {"fields": ["is_active", "is_staff", "is_superuser", "groups"]}),
    ]
    inlines = [TokenInline]
    list_display = ["email", "name", "is_active", "is_staff", "last_login"]
    ordering = ["email"]
    search_fields = ["email", "name"]


class MembersFormSet(forms.BaseInlineFormSet[Member, Lab, Any]):
    def clean(self) -> None:
        super().clean()
        roles = [form.cleaned_data.get("role") for form in self.forms if not form.cleaned_data.get("DELETE")]
        if Role.OWNER not in roles:
            raise forms.ValidationError("A lab needs an owner.")


class MemberInline(admin.TabularInline[Member, Lab]):
    model = Member
    formset = MembersFormSet
    autocomplete_fields = ["user"]
    extra = 0


class GrantInline(admin.TabularInline[Any, Corpus]):
    model = Lab.corpora.through
    autocomplete_fields = ["lab"]
    extra = 1
    verbose_name = "lab"
    verbose_name_plural = "Labs that may search and quote this corpus"


# `retrieval` knows nothing of labs, so they are added to its page from here.
CorpusAdmin.inlines = [GrantInline]


@admin.register(Lab)
class LabAdmin(admin.ModelAdmin[Lab]):
    filter_horizontal = ["corpora"]
    inlines = [MemberInline]
    list_display = ["name", "created_at"]
    search_fields = ["name"]
    view_on_site = False  # an admin who is no member cannot open the lab

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # anyone creates a lab in Labmap itself

    def has_delete_permission(self, request: HttpRequest, obj: Lab | None = None) -> bool:
        return False
