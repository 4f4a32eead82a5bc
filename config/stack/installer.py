"""Installs one bundle. Run by `programs.install`; a failure is one sentence on stdout."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import rattler
from filelock import FileLock
from rattler import exceptions

from config.stack.console import console
from config.stack.errors import StackError, reason
from config.stack.private import write_private
from config.stack.programs import Bundle

CHANNEL = "conda-forge"
# Conda binaries reserve this much room for the path that they are installed under.
MAX_PREFIX_BYTES = 255


def install(bundle: Bundle) -> None:
    if len(bytes(bundle.prefix)) > MAX_PREFIX_BYTES:
        raise StackError(f"The path of LABMAP_HOME is too long to install {bundle.title} there.")
    try:
        # Homes may share their programs through a symbolic link.
        with FileLock(f"{bundle.prefix}.lock", mode=0o600):
            if not bundle.is_installed():
                asyncio.run(_install_afresh(bundle))
    except (exceptions.GatewayError, exceptions.FetchRepoDataError) as error:
        raise StackError(
            f"Could not download {bundle.title} from {CHANNEL}; check the network and start again ({reason(error)})."
        ) from error
    except (exceptions.SolverError, exceptions.InstallerError, OSError) as error:
        raise StackError(f"Could not install {bundle.title}: {reason(error)}.") from error


async def _install_afresh(bundle: Bundle) -> None:
    console.print(f"Installing {bundle.title} from {CHANNEL}…")
    downloads = bundle.prefix.with_name(f"{bundle.prefix.name}.downloads")
    shutil.rmtree(downloads, ignore_errors=True)
    client = rattler.Client.default_client()
    try:
        packages = await rattler.solve(
            [CHANNEL],
            bundle.specs,
            gateway=rattler.Gateway(cache_dir=downloads / "index", client=client),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        megabytes = sum(package.size or 0 for package in packages) / 10**6
        console.print(f"Downloading {len(packages)} packages ({megabytes:.0f} MB)…")
        bundle.receipt.unlink(missing_ok=True)
        shutil.rmtree(bundle.prefix, ignore_errors=True)
        await rattler.install(
            packages,
            bundle.prefix,
            cache_dir=downloads / "packages",
            client=client,
            execute_link_scripts=False,
            show_progress=console.is_terminal,
        )
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
    write_private(bundle.receipt, bundle.receipt_text)


def main(title: str, prefix: str, *specs: str) -> int:
    os.umask(0o022)  # `nobody` has to be able to run PostgreSQL.
    try:
        install(Bundle(title, Path(prefix), specs))
    except StackError as error:
        sys.stdout.write(str(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
