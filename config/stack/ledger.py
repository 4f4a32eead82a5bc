"""The list of a supervisor's children, kept on disk for the start that follows a `kill -9`."""

import json
from collections.abc import Iterable
from dataclasses import asdict

from config.home import Home
from config.stack.private import write_private
from config.stack.processes import Identity


class Ledger:
    def __init__(self, home: Home) -> None:
        self._path = home.run / "processes.json"
        # A copy of a running home lists processes that are not the copy's to end. A home that
        # was only renamed keeps its inode.
        folder = home.run.stat()
        self._folder = [folder.st_dev, folder.st_ino]

    def read(self) -> list[Identity]:
        try:
            stored = json.loads(self._path.read_bytes())
        except (FileNotFoundError, json.JSONDecodeError):
            return []
        if stored["folder"] != self._folder:
            return []
        return [Identity(**entry) for entry in stored["processes"]]

    def write(self, identities: Iterable[Identity]) -> None:
        processes = [asdict(identity) for identity in identities]
        write_private(self._path, json.dumps({"folder": self._folder, "processes": processes}))

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)
