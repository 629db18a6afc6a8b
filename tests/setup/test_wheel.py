import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.setup.helpers import ROOT


def test_built_and_repacked_wheels_hold_every_data_file(tmp_path, kit):
    data = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "p2p_universalis").rglob("[!.]*")
        if path.is_file() and path.suffix != ".py" and "__pycache__" not in path.parts
    }
    assert {"p2p_universalis/kit/page.html", "p2p_universalis/words/locale/ru/kit.po"} <= data
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    (repacked,) = kit.glob("wheels/p2p_universalis-*.whl")
    for wheel in (built, repacked):
        with zipfile.ZipFile(wheel) as archive:
            names = set(archive.namelist())
        assert data - names == set()
        assert not [name for name in names if name.endswith((".pyc", ".pth", "direct_url.json"))]
