import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from projects.plan.errors import InvalidPlan
from projects.plan.lint import lint
from projects.plan.nodes import Plan


class Command(BaseCommand):
    help = "Check a plan for the faults that code can find. Needs no model and no services."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="A plan as JSON.")
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the findings as JSON.")

    def handle(self, *, file: Path, as_json: bool, **_: Any) -> None:
        try:
            data = json.loads(file.read_bytes())
            # No rule looks at the question.
            findings = lint(Plan.parse({"question": "?", **data} if isinstance(data, dict) else data))
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            raise CommandError(f"{file} is not JSON: {error}.") from error
        except InvalidPlan as error:
            raise CommandError(f"{file}: {error}") from error
        if as_json:
            self.stdout.write(json.dumps({"findings": [asdict(finding) for finding in findings]}, ensure_ascii=False))
        else:
            self.stdout.write("\n".join(f"{item.rule}: {item.message}" for item in findings) or "No findings.")
