"""Refuses a Django command's bad arguments before anything is downloaded or started.

It runs as a process of its own, because Django reads its settings once, and the addresses of
the services are not known yet.
"""

import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, ManagementUtility


def main(name: str, *arguments: str) -> int | str:
    try:
        django.setup()
        command = ManagementUtility(["labmap"]).fetch_command(name)
        command.create_parser("labmap", name).parse_args(arguments)
    except CommandError as error:
        sys.stderr.write(f"labmap {name}: {str(error).removeprefix('Error: ')}\n")
        return 2  # As argparse does.
    except ImproperlyConfigured as error:
        return str(error)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
