import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from projects.models import IdempotentReply, Lab
from tests.conftest import api_as, work
from tests.samples import LIMITATION, QUESTION, coral_pdf, edit, plan_data
from tests.threads import all_at_once


def post(client, route, body=None, *, expect=201, **options):
    response = client.post(f"/api/v1/{route}/", body, **options)
    assert response.status_code == expect, response.content
    return response.json()


def test_from_a_new_lab_to_an_accepted_suggestion(owner, outsider):
    mine, theirs = api_as(owner), api_as(outsider)
    lab = post(mine, "labs", {"name": "Reef"})["id"]
    post(theirs, "join", {"token": post(mine, f"labs/{lab}/invitations", {"role": "commenter"})["token"]}, expect=200)

    job = post(mine, f"labs/{lab}/imports", {"file": SimpleUploadedFile("a.pdf", coral_pdf())}, format="multipart")
    assert job["status"] == "queued"
    work()
    job = mine.get(f"/api/v1/imports/{job['id']}/").json()
    assert (job["status"], job["added"]) == ("done", 1)
    [hit] = theirs.get(f"/api/v1/labs/{lab}/search/", {"q": "untested in flowing water", "limit": 1}).json()["results"]
    assert (hit["paper"]["id"], hit["paper"]["doi"], hit["page"], hit["text"]) == (
        job["papers"][0],
        None,
        2,
        LIMITATION,
    )

    body = {"question": QUESTION, "brief": {"constraints": "A year"}, "papers": job["papers"], "plan": plan_data()}
    project = f"projects/{post(mine, f'labs/{lab}/projects', body)['id']}"
    assert post(mine, f"{project}/patches", {"base": 1, "ops": [edit("a", title="Prepare")]})["revision"] == 2
    post(mine, f"{project}/patches", {"base": 1, "ops": [edit("a", title="Too late")]}, expect=409)
    post(theirs, f"{project}/comments", {"node": "g1", "body": "Is it?"})
    good, stale = (
        post(theirs, f"{project}/suggestions", {"base": 1, "ops": [edit(key, title="Theirs")], "reason": "Clearer"})
        for key in ("b", "a")
    )
    assert (good["stale"], stale["stale"]) == (None, "The field “title” of “Prepare” has changed.")
    assert post(mine, f"suggestions/{good['id']}/accept", expect=200)["revision"] == 3
    assert post(mine, f"suggestions/{good['id']}/reject", expect=409)["code"] == "already_decided"
    assert post(mine, f"suggestions/{stale['id']}/accept", expect=409)["code"] == "conflict"

    plan = theirs.get(f"/api/v1/{project}/plan/").json()
    assert (plan["revision"], plan["brief"]["constraints"]) == (3, "A year")
    assert plan["nodes"][-1]["origin"]["title"] == {"by": "person", "name": "Otto", "accepted_by": "Olga"}
    assert theirs.get(f"/api/v1/{project}/plan/?revision=1").json()["nodes"][-1]["title"] == "Step b"
    assert [item["node"] for item in mine.get(f"/api/v1/{project}/comments/").json()["results"]] == ["g1"]
    assert [item["id"] for item in mine.get(f"/api/v1/{project}/suggestions/?status=open").json()["results"]] == [
        stale["id"]
    ]
    assert len(mine.get(f"/api/v1/{project}/seeds/").json()["papers"]) == 1


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("labs", {}, "name: This field is required."),
        ("labs", [], "Expected a dictionary"),
        ("labs", {"name": "a\x00"}, "Null characters"),
        ("labs/{lab}/imports", {}, "file: This field is required."),
        ("labs/{lab}/projects", {}, "plan.question"),
        ("labs/{lab}/projects", {"question": "Q", "brief": {"start": "soon"}}, "plan.brief.start"),
        ("labs/{lab}/projects", {"question": "Q", "plan": {"nodes": [{"id": "x"}]}}, "plan.nodes.0.kind"),
        ("labs/{lab}/projects", {"question": "Q", "papers": [7]}, "not in the lab's library"),
        ("projects/{project}/patches", {"base": 1, "ops": []}, "no operations"),
        ("projects/{project}/patches", {"base": 0, "ops": [edit("a", title="x")]}, "no revision 0"),
        ("projects/{project}/patches", {"base": 1, "ops": [edit("a", fields={"a\x00": 1})]}, "has no field"),
        ("projects/{project}/suggestions", {"base": 10**30, "ops": [edit("a", title="x")]}, "no revision"),
        ("projects/{project}/patches", {"base": 1, "ops": [edit("a", fields={"a\x00": None})]}, "has no field"),
        ("projects/{project}/patches", {"base": 1, "ops": [edit("a")]}, "must set something"),
        ("projects/{project}/patches", {"base": 1, "ops": [{"op": "brief", "set": {"end": 0}}]}, "must be a date"),
        (
            "projects/{project}/suggestions",
            {"base": 1, "ops": [edit("a", fields={"owner": {"id": 0}})]},
            "not a member",
        ),
        ("projects/{project}/comments", {"node": "nowhere", "body": "Hm"}, "no node 'nowhere'"),
        ("projects/{project}/runs", {"kind": "dream"}, "not a valid choice"),
        ("projects/{project}/runs", {"kind": "plan", "sources": ["oracle"]}, "no outside source called “oracle”"),
    ],
)
def test_bad_input_gets_400_with_its_cause(project, owner, route, body, cause):
    error = post(api_as(owner), route.format(lab=project.lab_id, project=project.pk), body, expect=400)
    assert error["code"] == "invalid"
    assert cause in error["detail"]
    assert project.lab.projects.count() == project.latest().number == 1


@pytest.mark.parametrize(
    "body", ["{", "[" * 100_000, '{"role": NaN}', r'{"role": "\ud800"}'], ids=["cut", "deep", "nan", "half"]
)
def test_a_body_that_is_not_json_gets_400(lab, owner, body):
    assert (
        post(api_as(owner), f"labs/{lab.pk}/invitations", body, expect=400, content_type="application/json")["code"]
        == "invalid"
    )


def test_a_wrong_token_and_a_wrong_route_answer_in_the_same_shape(client, db):
    assert client.get("/api/v1/labs/", HTTP_AUTHORIZATION="Token wrong").json()["code"] == "not_authenticated"
    assert "end in a slash" in client.post("/api/v1/labs").json()["detail"]


def test_a_repeated_key_gets_the_first_reply(owner, outsider):
    first, again, other = (
        post(api_as(user), "labs", {"name": name}, HTTP_IDEMPOTENCY_KEY="k")
        for user, name in [(owner, "First"), (owner, "Again"), (outsider, "Other")]
    )
    assert again == first
    assert other["name"] == "Other"


@pytest.mark.django_db(transaction=True)
def test_simultaneous_repeats_act_once(owner):
    clients = [api_as(owner) for _ in range(6)]
    replies = all_at_once(lambda client: post(client, "labs", {"name": "Once"}, HTTP_IDEMPOTENCY_KEY="k"), clients)
    assert [reply["id"] for reply in replies] == [Lab.objects.get().pk] * 6


def test_the_openapi_schema_is_valid_and_complete(capsys):
    call_command("spectacular", "--validate", "--fail-on-warn")
    assert "/api/v1/projects/{project_id}/patches/" in capsys.readouterr().out


def test_a_remembered_reply_does_not_give_its_token_away(lab, owner):
    token = post(api_as(owner), f"labs/{lab.pk}/invitations", {}, HTTP_IDEMPOTENCY_KEY="k")["token"]
    assert token not in IdempotentReply.objects.get().body
