from contextlib import closing

from celery import shared_task

from agents.models import Run
from jobs.leases import JobFailed, Lease, carry_out


@shared_task
def carry_out_run(run_id: int) -> None:
    carry_out(Run, run_id, _follow_pipeline)


def _follow_pipeline(lease: Lease[Run]) -> None:
    # Every worker imports this module as it starts, and the openai package alone takes most of a second.
    from agents import pipeline
    from agents.desk import Desk
    from agents.journal import Journal
    from agents.llm.client import Client, Endpoint
    from agents.llm.errors import BadReply, ModelError
    from retrieval.embedding import EmbedderUnavailable

    run, journal = lease.job, Journal(lease)
    try:
        with closing(Client(Endpoint.from_settings())) as client:
            desk = Desk(journal, client)
            desk.name_the_model()
            pipeline.METHODS[run.kind](desk)
    except (ModelError, BadReply, EmbedderUnavailable) as error:
        raise JobFailed(error) from error
