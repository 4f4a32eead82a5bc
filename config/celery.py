"""The Celery application, and the pulse by which /healthz knows that each queue has a worker."""

import os
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("labmap")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.heartbeat_sent.connect
def report_alive(**_: Any) -> None:
    from config.health import record_pulse

    record_pulse(app.amqp.queues.consume_from)
