import re
from pathlib import Path

HERE = Path(__file__).parent


def test_the_threat_model_lists_every_attack_and_no_other():
    page = (HERE.parents[1] / "docs" / "threats.md").read_text(encoding="utf-8")
    files = set(HERE.glob("test_*.py")) - {Path(__file__), HERE / "test_limits.py"}
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    assert set(re.findall(r"`(test_\w+)`", page)) == set(re.findall(r"def (test_\w+)", source))
