import pytest
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from agents.actions import start_run
from projects.models import User
from retrieval.embedding import embedder
from retrieval.models import Corpus, Embedding, Import, Skill
from tests.conftest import api_as, browser_as, work
from tests.samples import GLACIER, glacier_pdf

NO_GRANTS = {"Lab_corpora-TOTAL_FORMS": 0, "Lab_corpora-INITIAL_FORMS": 0}


@pytest.fixture
def staff(db):
    return browser_as(User.objects.create_superuser("admin@example.org"))


def lab_form(lab, **changes):
    member = lab.members.get()
    counts = {"members-TOTAL_FORMS": 1, "members-INITIAL_FORMS": 1}
    row = {"members-0-id": member.pk, "members-0-user": member.user_id, "members-0-role": member.role}
    return {"name": lab.name, **counts, **row, **changes}


def test_an_admin_fills_a_corpus_and_grants_it_to_a_lab(staff, lab, owner):
    uploads = [SimpleUploadedFile("ice.pdf", glacier_pdf()), SimpleUploadedFile("empty.pdf", b"")]
    staff.post("/admin/retrieval/corpus/add/", {"name": "Ice", "uploads": uploads, **NO_GRANTS})
    work()
    corpus = Corpus.objects.get()
    assert dict(corpus.imports.values_list("name", "status")) == {"ice.pdf": "done", "empty.pdf": "failed"}
    assert "Papers (1)" in staff.get("/admin/retrieval/corpus/").text

    def found():
        return api_as(owner).get(f"/api/v1/labs/{lab.pk}/search/?q=glaciers").json()["results"]

    assert found() == []
    staff.post(f"/admin/projects/lab/{lab.pk}/change/", lab_form(lab, corpora=corpus.pk))
    assert GLACIER in found()[0]["text"]

    everything = list(Import.objects.values_list("pk", flat=True))
    staff.post("/admin/retrieval/import/", {"action": "retry", "_selected_action": everything})
    assert dict(corpus.imports.values_list("name", "status")) == {"ice.pdf": "done", "empty.pdf": "queued"}
    staff.post(f"/admin/retrieval/corpus/{corpus.pk}/delete/", {"post": "yes"})
    assert found() == []


def test_an_admin_corrects_a_paper(staff, paper):
    url = f"/admin/retrieval/paper/{paper.pk}/change/"
    assert "Lovelace, Ada\nTuring, Alan" in staff.get(url).text
    staff.post(url, {"title": "Right", "authors": "de Vries, Anna\r\n\r\nWHO", "doi": "10.1000/ABC"})
    paper.refresh_from_db()
    assert (paper.title, paper.doi) == ("Right", "10.1000/abc")
    assert paper.authors == [{"family": "de Vries", "given": "Anna"}, {"family": "WHO", "given": ""}]


def test_a_lab_is_never_left_without_an_owner(staff, lab):
    response = staff.post(f"/admin/projects/lab/{lab.pk}/change/", lab_form(lab, **{"members-0-role": "viewer"}))
    assert "A lab needs an owner." in response.text


def test_every_admin_page_opens_for_admins_alone(staff, project, owner, paper):
    start_run(project=project, kind="plan", depth="quick", by=owner)
    for kind in admin.site._registry:
        name = f"admin:{kind._meta.app_label}_{kind._meta.model_name}"
        urls = [reverse(f"{name}_changelist") + "?q=a"]
        urls += [reverse(f"{name}_change", args=[row.pk]) for row in kind.objects.all()[:1]]
        assert [staff.get(url).status_code for url in urls] == [200] * len(urls)
        assert staff.get(reverse(f"{name}_add")).status_code in {200, 403}
        assert browser_as(owner).get(urls[0], follow=True).status_code == 403


def test_a_corpus_is_granted_on_its_own_page_and_embedded_again(staff, lab):
    grant = {**NO_GRANTS, "Lab_corpora-TOTAL_FORMS": 1, "Lab_corpora-0-lab": lab.pk}
    staff.post(
        "/admin/retrieval/corpus/add/", {"name": "Ice", "uploads": SimpleUploadedFile("a", glacier_pdf()), **grant}
    )
    work()
    staff.post("/admin/retrieval/corpus/", {"action": "reembed", "_selected_action": lab.corpora.get().pk})
    assert Embedding.objects.get().model == ""
    work()
    assert Embedding.objects.get().model == embedder().name


def test_an_admin_imports_and_edits_skill_points(staff, lab):
    table = b"Skill name;Problem;Description\nTagging;Larvae look alike;Stain them\n;No name;Lost\n"
    form = {"library": lab.library_id, "file": SimpleUploadedFile("skills", table)}
    page = staff.post("/admin/retrieval/skill/import/", form, follow=True).text
    assert "1 added, 0 known, 1 failed." in page
    assert "Line 3: the name is missing" in page
    work()
    before = Skill.objects.get()
    form = {"library": lab.library_id, "name": "Coring", "problem": "Ice is deep", "description": "Drill"}
    staff.post(f"/admin/retrieval/skill/{before.pk}/change/", form)
    work()
    assert Skill.objects.get(name="Coring", embedder=embedder().name).vector != before.vector
