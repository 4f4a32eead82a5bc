from celery import shared_task

from jobs.leases import requeue_overdue


@shared_task
def sweep() -> None:
    requeue_overdue()
