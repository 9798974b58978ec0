"""benchmarks/claims.py, on a simulated shop whose errors can be worked out by hand."""

import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import write_project

SCRIPT = Path(__file__).parents[1] / "benchmarks" / "claims.py"
WEEKDAY, WEEKEND = 4, 18


def test_features_remove_the_weekly_pattern_and_leave_the_noise(tmp_path, monkeypatch, capsys):
    sales = pd.DataFrame({"date": pd.date_range("2024-06-03", periods=140)}).merge(
        pd.DataFrame({"sku": range(20)}), how="cross"
    )
    sales["units"] = np.random.default_rng(0).poisson(np.where(sales["date"].dt.day_of_week < 5, WEEKDAY, WEEKEND))
    write_project(tmp_path / "sportswear", {"data/sales.csv": sales.to_csv(index=False)}, "horizon = 28")
    files = set(tmp_path.rglob("*"))

    monkeypatch.syspath_prepend(SCRIPT.parent)
    monkeypatch.setattr("sys.argv", [str(SCRIPT), str(tmp_path), "features"])
    runpy.run_path(str(SCRIPT), run_name="__main__")
    printed = capsys.readouterr().out

    week = [WEEKDAY] * 5 + [WEEKEND] * 2
    noise, pattern = np.mean(week), np.var(week)  # Poisson sales vary by their mean
    rows = re.findall(r"\| `(\w+)` \| ([\d.]+) \| ([\d.]+) \| (\S+)% \|", printed)
    errors = {method: [float(figure) for figure in figures] for method, *figures in rows}
    assert "1,120 rows (cut-offs: 2, periods 2024-08-26 to 2024-10-20)" in printed
    assert errors.pop("moving_average") == pytest.approx([noise + pattern, noise + pattern, 0], rel=0.1)
    assert list(errors) == ["elm", "xgboost", "random_forest"]
    for raw, engineered, change in errors.values():
        assert engineered == pytest.approx(noise, rel=0.2)
        assert raw > engineered
        assert change == pytest.approx(100 * (engineered / raw - 1), abs=0.1)
    assert set(tmp_path.rglob("*")) == files
