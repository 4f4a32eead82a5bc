"""Real servers, in a home with spaces and a long path, beneath a closed folder."""

import os
import shutil
import stat
import subprocess
from urllib.parse import urlsplit

import psycopg
import pytest
import redis

from config.stack import programs
from config.stack.private import secret
from config.stack.stores import start_stores
from config.stack.supervisor import Supervisor
from tests.running import LABMAP, processes_in, run_labmap


def query(variables, statement):
    with psycopg.connect(variables["DATABASE_URL"]) as connection:
        return connection.execute(statement).fetchone()[0]


def test_stores_are_private_and_speak_utf8(home):
    os.environ["LC_ALL"] = "POSIX"

    with Supervisor(home) as supervisor:
        variables = start_stores(supervisor, durable=False)

        assert query(variables, "SELECT to_tsvector('simple', '“ΑΒΓ”—É')") == "'é':2 'αβγ':1"
        with pytest.raises(psycopg.OperationalError, match="password"):
            psycopg.connect(variables["DATABASE_URL"], password="wrong")
        with pytest.raises(redis.AuthenticationError):
            redis.from_url(f"redis://127.0.0.1:{urlsplit(variables['REDIS_URL']).port}").ping()
        command_lines = " ".join(" ".join(process.cmdline()) for process in processes_in(home))
        for path in home.secrets.iterdir():
            assert stat.S_IMODE(path.stat().st_mode) == 0o600
            assert path.read_text() not in command_lines

    assert processes_in(home) == []
    for folder in (home.root.parent, home.files, home.logs, home.run, home.secrets, home.database / "data"):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_data_and_secrets_survive_a_restart_with_a_stale_pid_file(home):
    with Supervisor(home) as supervisor:
        first = start_stores(supervisor, durable=False)
        with psycopg.connect(first["DATABASE_URL"]) as connection:
            connection.execute("CREATE TABLE kept AS SELECT 42")
        pid_file = home.database / "data" / "postmaster.pid"
        _pid, data, *_ = pid_file.read_text().splitlines()

    with subprocess.Popen(["sleep", "600"], user="nobody" if os.geteuid() == 0 else None) as stranger:
        pid_file.write_text(f"{stranger.pid}\n{data}\n1000000000\n")
        try:
            with Supervisor(home) as supervisor:
                second = start_stores(supervisor, durable=False)
                assert query(second, "SELECT * FROM kept") == 42
            assert stranger.poll() is None
        finally:
            stranger.kill()
    assert second["LABMAP_SECRET_KEY"] == first["LABMAP_SECRET_KEY"] == secret(home, "secret-key")


def test_half_made_database_is_made_again(home):
    (home.database / "draft").mkdir(parents=True)
    (home.database / "draft" / "PG_VERSION").write_text("18")

    with Supervisor(home) as supervisor:
        assert query(start_stores(supervisor, durable=False), "SELECT current_database()") == "labmap"


def test_programs_that_have_moved_count_as_missing(home, tmp_path):
    installed = programs.core(home)
    moved = programs.Bundle(installed.title, tmp_path, installed.specs)
    shutil.copy(installed.receipt, moved.receipt)

    assert installed.is_installed()
    assert not moved.is_installed()


@pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("setpriv"), reason="Needs root, and setpriv to limit it.")
def test_root_without_mount_namespaces_is_told_to_move_a_closed_home(home):
    like_docker = ("setpriv", "--bounding-set=-sys_admin", "--inh-caps=-sys_admin", *LABMAP)

    result = run_labmap(home, "up", command=like_docker)

    assert result.returncode == 1
    assert "set LABMAP_HOME to a folder such as" in result.stdout.splitlines()[-1]
    assert not (home.database / "data").exists()
