"""The command writes a result that is larger than it may hold in memory."""

import pandas as pd

CYPHER = "UNWIND range(1, 40) AS i RETURN i, range(1, 3000) AS numbers"


def test_a_large_result_goes_to_a_pipe_or_a_file(command, tmp_path):
    limit = {"ANNOGRAPH_RESULT_MEMORY": "1M"}
    lines = command("query", CYPHER, **limit).stdout.splitlines()
    assert (len(lines), lines[-1]) == (41, "40\t" + ";".join(map(str, range(1, 3001))))
    assert "Wrote 40 rows" in command("query", CYPHER, "--out", "a.parquet", **limit).stderr
    assert pd.read_parquet(tmp_path / "a.parquet")["numbers"].map(len).sum() == 120_000
