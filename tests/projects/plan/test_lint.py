import json

import pytest
from django.core.management import CommandError, call_command

from projects.plan.lint import lint
from projects.plan.operations import parse_patch
from projects.plan.patch import apply_patch
from tests.samples import add, edit, plan_data, sample_plan, step


def test_a_sound_plan_has_no_findings():
    assert lint(sample_plan()) == []


@pytest.mark.parametrize(
    ("op", "rule", "nodes"),
    [
        (edit("a1", depends_on=["a2"]), "dependency-cycle", {"a1", "a2"}),
        (edit("b", depends_on=["b"]), "dependency-cycle", {"b"}),
        (edit("a3", depends_on=["a"]), "dependency-cycle", {"a", "a3"}),
        (edit("a3", title="step  A1!"), "duplicate", {"a1", "a3"}),
        (edit("a1", depends_on=["a3"]), "waits-for-later", {"a1", "a3"}),
        (edit("g1", evidence=[{"paper": {"retracted": True}, "quote": "So."}]), "retracted-source", {"g1"}),
        (edit("g1", evidence=[{"paper": {}, "quote": "So.", "support": "contradicts"}]), "contradicted", {"g1"}),
        (add(step("x", "b")), "only-child", {"b", "x"}),
        (edit("h1", addresses=[]), "unaddressed-gap", {"g1"}),
        (edit("e1", addresses=[]), "untested-hypothesis", {"h1"}),
        (edit("b", addresses=[]), "unscheduled-experiment", {"e1"}),
        (edit("h1", fields={"refuted_if": " "}), "unfalsifiable", {"h1"}),
        (edit("e1", fields={"controls": None}), "no-controls", {"e1"}),
        (edit("e1", fields={"metrics": None}), "no-metrics", {"e1"}),
    ],
)
def test_each_planted_fault_is_found_alone(op, rule, nodes):
    [finding] = lint(apply_patch(sample_plan(), parse_patch([op])))
    assert (finding.rule, set(finding.nodes)) == (rule, nodes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_prints_findings_as_json(tmp_path, capsys, encoding):
    data = plan_data()
    data["nodes"][1]["fields"] = {}
    (tmp_path / "plan.json").write_text(json.dumps(data), encoding=encoding)
    call_command("lint", tmp_path / "plan.json", "--json")
    [finding] = json.loads(capsys.readouterr().out)["findings"]
    assert (finding["rule"], finding["nodes"]) == ("unfalsifiable", ["h1"])


def test_the_command_names_the_cause_of_a_bad_file(tmp_path):
    (tmp_path / "plan.json").write_text('{"question": ')
    with pytest.raises(CommandError, match="is not JSON"):
        call_command("lint", tmp_path / "plan.json")


@pytest.mark.parametrize(("one", "other"), [("Port to C++", "Port to C#"), ("Sort CD4+ cells", "Sort CD4- cells")])
def test_titles_that_differ_by_a_sign_are_no_duplicates(one, other):
    assert lint(apply_patch(sample_plan(), parse_patch([edit("a1", title=one), edit("a2", title=other)]))) == []


@pytest.mark.parametrize(("weeks", "rules"), [(2, []), (3, ["overrun"]), (5, ["outlasts-parent", "overrun"])])
def test_estimates_are_held_against_the_phase_and_the_projects_dates(weeks, rules):
    estimates = [edit(key, fields={"weeks": value}) for key, value in {"a": 4, "a1": 2, "a2": weeks, "a3": 4}.items()]
    dates = {"op": "brief", "set": {"start": "2027-02-01", "end": "2027-02-28"}}
    assert [finding.rule for finding in lint(apply_patch(sample_plan(), parse_patch([*estimates, dates])))] == rules
