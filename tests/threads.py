import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def all_at_once(action, items):
    """Each item's result, or its exception, with every thread released at the same moment."""
    items = list(items)
    barrier = threading.Barrier(len(items))

    def attempt(item):
        try:
            barrier.wait()
            return action(item)
        except Exception as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(attempt, items))
