import subprocess
import sys


def test_rolling_and_answering_do_not_wait_for_pydantic():
    script = "import sys; from rollbook.cli.commands import answer, odds, roll; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "click" in loaded
    assert "pydantic" not in loaded
