"""PostgreSQL and Valkey, embedded or the user's own: what every use of Django needs."""

import os

from config.stack import postgres, programs, valkey
from config.stack.private import secret
from config.stack.supervisor import Supervisor


def start_stores(supervisor: Supervisor, *, durable: bool = True) -> dict[str, str]:
    """Bring both up, and return the variables through which the settings find them."""
    home = supervisor.home
    variables = {
        "LABMAP_HOME": str(home.root),
        "LABMAP_SECRET_KEY": os.environ.get("LABMAP_SECRET_KEY") or secret(home, "secret-key"),
    }
    embedded: dict[str, postgres.Postgres | valkey.Valkey] = {}
    if url := os.environ.get("DATABASE_URL"):
        postgres.require_external(url)
        variables["DATABASE_URL"] = url
    else:
        embedded["DATABASE_URL"] = postgres.Postgres(supervisor, durable=durable)
    if url := os.environ.get("REDIS_URL"):
        valkey.require_external(url)
        variables["REDIS_URL"] = url
    else:
        embedded["REDIS_URL"] = valkey.Valkey(supervisor)

    programs.install(programs.core(home), supervisor)
    for server in embedded.values():
        server.start()
    for variable, server in embedded.items():
        server.wait()
        variables[variable] = server.url
    return variables
