"""Labmap's own processes. They take their settings from the environment."""

import os

from config.home import Home
from config.stack.address import Address
from config.stack.child import Program, python_program

THREADS_OF_QUEUE = {"runs": 4, "imports": 2, "chores": 2}


def prepare(*options: str) -> Program:
    return python_program("prepare", "django", "prepare", *options)


def workers(home: Home) -> list[Program]:
    beat = ["--beat", f"--schedule={home.run / 'beat-schedule'}"]
    return [
        python_program(
            f"worker-{queue}",
            "celery",
            "--app=config.celery",
            "worker",
            # Prefork crashes on macOS, and the tasks mostly wait or run native code.
            "--pool=threads",
            f"--queues={queue}",
            f"--concurrency={threads}",
            f"--hostname={queue}@%h",
            "--loglevel=INFO",
            "--without-gossip",
            "--without-mingle",
            *(beat if queue == "chores" else []),
            # `prepare` has run the system checks, which would load every view into each worker.
            variables={"CELERY_SKIP_CHECKS": "1"},
        )
        for queue, threads in THREADS_OF_QUEUE.items()
    ]


def web(address: Address) -> Program:
    return python_program(
        "web",
        "daphne",
        f"--bind={address.host}",
        f"--port={address.port}",
        # An access log would record the tokens in invitation links.
        f"--access-log={os.devnull}",
        "config.asgi:application",
    )
