import os

from config.home import Home


def test_naming_a_home_creates_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("LABMAP_HOME", str(tmp_path / "home"))

    assert Home.from_environment().files == tmp_path / "home" / "files"
    assert list(tmp_path.iterdir()) == []


def test_relative_home_is_fixed_against_the_current_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LABMAP_HOME", "my data")

    assert Home.from_environment().root == tmp_path / "my data"


def test_default_home_is_inside_a_users_own_but_outside_roots(tmp_path, monkeypatch):
    monkeypatch.setenv("LABMAP_HOME", "")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)

    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert Home.from_environment().root.is_relative_to(tmp_path)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert not Home.from_environment().root.is_relative_to(tmp_path)
