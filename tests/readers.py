"""Reads the files of `--out` with other people's programs. Usage: readers.py MUNUS"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

MANUAL = Path(__file__).resolve().parent.parent / "docs" / "output.md"
SCENARIO = 'kind = "campaign"\n[stables."Léon"]\n[stables.Capua]\n[variants."clément"]\nmercy.threshold = 5\n'
TRIALS = 20


def check_parquet() -> None:
    careers = pq.read_table("out/careers.parquet")
    bouts = pq.read_table("out/bouts.parquet")
    assert careers.schema.field("stable").type == pa.string()

    early = pq.read_table("out/careers.parquet", filters=[("trial", "<", 5), ("stable", "=", "Léon")])
    assert set(early["trial"].to_pylist()) == {1, 2, 3, 4}
    assert set(early["stable"].to_pylist()) == {"Léon"}
    assert careers.sort_by("fate")["fate"].to_pylist() == sorted(careers["fate"].to_pylist())

    joined = bouts.join(careers, ["variant", "trial", "id.first"], ["variant", "trial", "id"], join_type="inner")
    assert joined.num_rows == bouts.num_rows
    assert joined["stable.first"].equals(joined["stable"])

    metrics = json.loads(Path("out/summary.json").read_bytes())["metrics"]
    assert math.isclose(bouts.num_rows, TRIALS * sum(row["value"] for row in metrics if row["metric"] == "bouts"))


def check_manual() -> None:
    (example,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    assert "put_to_death" in subprocess.check_output([sys.executable, "-c", example], text=True)


def check_csv() -> None:
    for table in ["trials", "careers", "bouts"]:
        text = pd.read_csv(f"csv/{table}.csv")
        frame = pd.read_parquet(f"out/{table}.parquet")
        pd.testing.assert_frame_equal(text.dropna(axis=1), frame.dropna(axis=1))
    assert set(pd.read_csv("csv/summary.csv")["variant"]) == {"base", "clément"}
    charts = pd.read_csv("csv/charts.csv")
    assert "Léon" in set(charts[charts["chart"] == "win-rate"]["at"])


def main() -> None:
    munus = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("it.toml").write_text(SCENARIO, encoding="utf-8")
        for out, rows in [("out", "parquet"), ("csv", "csv")]:
            subprocess.check_output([munus, "run", "it.toml", "-q", f"--trials={TRIALS}", "--out", out, "--rows", rows])
        check_parquet()
        check_manual()
        check_csv()
    print(f"pyarrow {pa.__version__} and pandas {pd.__version__} read every file")


if __name__ == "__main__":
    main()
