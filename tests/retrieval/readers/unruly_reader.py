"""A reader that misbehaves as the name of its file tells it to."""

import os
import signal
import time

from retrieval.readers.isolation import serve
from retrieval.readers.records import Reading


def read(path):
    path.write_text(str(os.getpid()))
    match path.name:
        case "hang":
            time.sleep(60)
        case "hoard":
            hoard = b"x" * 300 * 1024**2
            time.sleep(60)
            del hoard
        case "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        case "chatter":
            print("Loading a model", flush=True)
    return Reading(format=path.name, papers=[])


if __name__ == "__main__":
    serve(read)
