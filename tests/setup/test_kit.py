"""Choosing wheels for other computers, with the real pip and a folder of tiny wheels as index."""

import shutil
import zipfile

import pytest

from p2p_universalis.cli import main
from p2p_universalis.kit.installer import INSTALLER
from p2p_universalis.kit.manifest import Manifest
from p2p_universalis.kit.targets import Target
from p2p_universalis.kit.wheels import Shortage, Unavailable, Wheelhouse
from tests.setup.helpers import BARE_PYTHON, run

WINDOWS = Target("windows", "x86_64", "3.14")
MAC = Target("macos", "arm64", "3.12")


def wheel(folder, name, version="1", tag="py3-none-any", requires=()):
    folder.mkdir(exist_ok=True)
    path = folder / f"{name}-{version}-{tag}.whl"
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Dist: {need}" for need in requires]
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{name}-{version}.dist-info/METADATA", "\n".join(lines))
        archive.writestr(f"{name}-{version}.dist-info/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}")
    return path


def names(house, target):
    return {path.name.partition("-")[0] for path in house.wheels_for(target)}


def test_markers_are_judged_for_the_target(tmp_path):
    needs = ["paint[fancy]", "bell; sys_platform == 'win32'", "probe; extra == 'test'"]
    program = wheel(tmp_path, "game", requires=needs)
    wheel(tmp_path, "paint", requires=["old; python_version < '3.13'", "gilt; extra == 'fancy'"])
    for name in ("bell", "old", "gilt"):
        wheel(tmp_path, name)
    house = Wheelhouse(tmp_path, program, online=False)
    assert names(house, WINDOWS) == {"game", "paint", "gilt", "bell"}
    assert names(house, MAC) == {"game", "paint", "gilt", "old"}


def test_downloads_what_is_built_for_the_target(tmp_path, monkeypatch, no_internet):
    index, folder = tmp_path / "index", tmp_path / "wheels"
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", index.as_uri())
    wheel(index, "fast", "3", "cp312-cp312-manylinux2014_x86_64")
    for_windows = wheel(index, "fast", "2", "cp311-abi3-win_amd64")
    program = wheel(folder, "game", requires=["fast>=2"])
    (folder / for_windows.name).write_bytes(b"cut short")
    house = Wheelhouse(folder, program, online=True)
    assert house.wheels_for(WINDOWS) == [program, folder / for_windows.name]
    assert zipfile.is_zipfile(folder / for_windows.name)
    with pytest.raises(Unavailable) as lack:
        house.wheels_for(MAC)
    assert (lack.value.why, lack.value.detail) == (Shortage.NO_WHEEL, "fast>=2")


def test_versions_that_clash_are_not_shipped(tmp_path):
    program = wheel(tmp_path, "game", requires=["base", "paint"])
    wheel(tmp_path, "base", "2")
    wheel(tmp_path, "paint", requires=["base<2"])
    with pytest.raises(Unavailable) as lack:
        Wheelhouse(tmp_path, program, online=False).wheels_for(MAC)
    assert lack.value.why is Shortage.CLASH


def test_without_internet_it_serves_this_computer_and_names_the_rest(
    kit, tmp_path, capsys, no_internet
):
    folder = shutil.copytree(kit, tmp_path / "kit")
    with pytest.raises(SystemExit) as stop:
        main(["kit", str(folder)])
    assert stop.value.code == 1
    shown = capsys.readouterr().out
    assert f"{Target.here()}: ready" in shown
    assert shown.count("LEFT OUT, there is no internet") >= 16
    assert Target.here().key in Manifest.read(folder).targets


def test_a_kit_can_be_limited_to_some_systems_and_counts_its_steps(tmp_path, capsys, no_internet):
    with pytest.raises(SystemExit):
        main(["kit", str(tmp_path), "--systems", "Windows"])
    steps = [line for line in capsys.readouterr().out.splitlines() if line.startswith("[")]
    assert [line[:13] for line in steps] == [f"[{done}/5] Windows" for done in range(1, 6)]
    with pytest.raises(SystemExit):
        main(["kit", str(tmp_path), "--systems", "windows,amiga"])
    assert "no system 'amiga'. Choose among: windows, macos" in capsys.readouterr().err


def test_a_folder_of_other_things_is_left_alone(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit):
        main(["kit", str(tmp_path), "--offline"])
    assert "is not a kit" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_installer_refuses_a_damaged_wheel_and_an_occupied_folder(kit, tmp_path):
    stick = shutil.copytree(kit, tmp_path / "stick")
    (damaged,) = stick.glob("wheels/automerge-*")
    damaged.write_bytes(damaged.read_bytes()[:-1])
    done = run(*BARE_PYTHON, stick / INSTALLER, "--into", tmp_path / "new")
    assert (done.returncode, f"{damaged.name} is damaged" in done.stderr) == (1, True)
    assert not (tmp_path / "new").exists()
    done = run(*BARE_PYTHON, kit / INSTALLER, "--into", tmp_path)
    assert (done.returncode, "holds other files" in done.stderr) == (1, True)
