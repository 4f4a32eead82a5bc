"""Runs a command as `nobody` on root's behalf: `nobody.py FOLDER... -- COMMAND...`.

PostgreSQL refuses to run as root, and `nobody` cannot pass through a closed folder such as
/root. So, in a mount namespace that only the command sees, each closed ancestor is covered by
an empty folder in which the named folders reappear at their usual paths. No permission changes,
and nothing else in the closed folder is revealed.
"""

import ctypes
import os
import pwd
import stat
import sys
from pathlib import Path
from typing import NoReturn

CANNOT_REACH = 77  # EX_NOPERM

CLONE_NEWNS = 0x20000
MS_BIND = 0x1000
MS_REC = 0x4000
MS_PRIVATE = 0x40000


def account() -> pwd.struct_passwd:
    return pwd.getpwnam("nobody")


def closed_ancestor(folder: Path) -> Path | None:
    """The outermost folder on the way to this one that other users may not pass through."""
    closed = (each for each in reversed(folder.parents) if not each.stat().st_mode & stat.S_IXOTH)
    return next(closed, None)


def _expose(folders: list[Path]) -> None:
    barriers = {folder: barrier for folder in folders if (barrier := closed_ancestor(folder))}
    if not barriers:
        return
    _call("unshare", CLONE_NEWNS)
    _mount("none", Path("/"), MS_REC | MS_PRIVATE)
    handles = {folder: os.open(folder, os.O_RDONLY) for folder in barriers}
    for barrier in set(barriers.values()):
        _mount("tmpfs", barrier, 0, kind=b"tmpfs", options=b"mode=755")
    umask = os.umask(0o022)
    for folder, handle in handles.items():
        folder.mkdir(parents=True, exist_ok=True)
        _mount(f"/proc/self/fd/{handle}", folder, MS_BIND | MS_REC)
    os.umask(umask)


def _mount(source: str, target: Path, flags: int, kind: bytes | None = None, options: bytes | None = None) -> None:
    _call("mount", source.encode(), bytes(target), kind, ctypes.c_ulong(flags), options)


def _call(name: str, *arguments: object) -> None:
    function = getattr(ctypes.CDLL(None, use_errno=True), name, None)
    if function is None or function(*arguments) != 0:
        raise OSError(ctypes.get_errno(), f"{name} failed")


def main(arguments: list[str]) -> NoReturn:
    divider = arguments.index("--")
    folders, command = arguments[:divider], arguments[divider + 1 :]
    try:
        _expose([Path(folder) for folder in folders])
    except OSError:
        sys.exit(CANNOT_REACH)
    user = account()
    os.chdir("/")
    os.setgroups([])
    os.setgid(user.pw_gid)
    os.setuid(user.pw_uid)
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
