"""The set-up script's decisions, with its commands recorded instead of run."""

import importlib.util
import sys
import tomllib

import pytest

from support import ROOT


@pytest.fixture
def bootstrap(monkeypatch, tmp_path):
    spec = importlib.util.spec_from_file_location(
        "bootstrap", ROOT / "resources/setup/bootstrap.py"
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ran = []
    module.ROOT, module.ENVIRONMENT = tmp_path, tmp_path / ".venv"
    module.PYTHON = module.ENVIRONMENT / "python"

    def must(*command):
        module.ran.append(" ".join(map(str, command)))
        module.ENVIRONMENT.mkdir(exist_ok=True)
        module.PYTHON.touch()

    module.must = must
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).write_text("")
    return module


def test_the_environment_is_made_when_missing_or_stale(bootstrap, tmp_path):
    installs = []
    for requirements in ("a==1", "a==1", "a==2"):
        (tmp_path / "requirements.txt").write_text(requirements)
        bootstrap.make_environment()
        installs.append(sum("pip install" in command for command in bootstrap.ran))
    assert installs == [1, 1, 2]


def test_the_environment_of_another_python_is_cleared(bootstrap):
    bootstrap.make_environment()
    stamp = bootstrap.ENVIRONMENT / "made-from"
    stamp.write_text("3.11 " + stamp.read_text().split()[1])
    bootstrap.make_environment()
    assert sum("venv --clear" in command for command in bootstrap.ran) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")
def test_missing_libraries_are_installed_by_root_and_named_to_others(
    bootstrap, monkeypatch, capsys
):
    bootstrap.loads = lambda library: "cursor" not in library
    monkeypatch.setattr(bootstrap.shutil, "which", lambda program: program == "apt-get")
    monkeypatch.setattr(bootstrap.os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit):
        bootstrap.provide_qt_libraries()
    assert "sudo apt-get install -y libxcb-cursor0\n" in capsys.readouterr().err
    assert not bootstrap.ran
    monkeypatch.setattr(bootstrap.os, "geteuid", lambda: 0)
    bootstrap.provide_qt_libraries()
    assert bootstrap.ran[-1] == "apt-get install -y libxcb-cursor0"


def test_every_dependency_is_pinned_without_an_address():
    pins = (ROOT / "requirements.txt").read_text().lower().replace("_", "-")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert all(f"{need.partition('>')[0].lower()}==" in pins for need in project["dependencies"])
    assert "://" not in pins
