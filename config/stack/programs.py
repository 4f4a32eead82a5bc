"""The programs that Labmap takes from conda-forge, and whether they are installed."""

from dataclasses import dataclass
from pathlib import Path

from config.home import Home
from config.stack.child import python_program
from config.stack.errors import StackError
from config.stack.supervisor import Supervisor


@dataclass(frozen=True)
class Bundle:
    """Packages that are installed together into one prefix."""

    title: str
    prefix: Path
    specs: tuple[str, ...]

    @property
    def receipt(self) -> Path:
        """Written last, so a half-finished install has none."""
        return self.prefix / "labmap-receipt"

    @property
    def receipt_text(self) -> str:
        # The prefix is written into the binaries, so a home that has moved installs afresh.
        return "\n".join([str(self.prefix), *self.specs])

    def is_installed(self) -> bool:
        return self.receipt.exists() and self.receipt.read_text("utf-8") == self.receipt_text

    def executable(self, name: str) -> Path:
        return self.prefix / "bin" / name


def core(home: Home) -> Bundle:
    # A database can be opened only by the major version of PostgreSQL that made it.
    specs = (
        "postgresql 18.*",
        "pgvector >=0.8",
        "valkey-server >=8",
        "pango",
        "font-ttf-dejavu",
        "font-ttf-ibm-plex-sans",
        "font-ttf-noto-cjk",
    )
    return Bundle("PostgreSQL, Valkey and Pango", home.programs.resolve(), specs)


def ollama(home: Home) -> Bundle:
    return Bundle("Ollama", home.programs.resolve() / "ollama", ("ollama >=0.24 cpu*",))


def install(bundle: Bundle, supervisor: Supervisor) -> None:
    """Install what is missing, in a child process, since a download cannot be interrupted."""
    if bundle.is_installed():
        return
    arguments = [bundle.title, str(bundle.prefix), *bundle.specs]
    outcome = supervisor.run(python_program("installer", "config.stack.installer", *arguments))
    if not outcome.succeeded:
        raise StackError(outcome.output or f"Could not install {bundle.title}.")
