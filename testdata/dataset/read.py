"""Opens each table of a data set with pyarrow and pandas, checks that its two formats agree, and prints them as JSON."""

import json
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


def read(path: Path) -> list[dict[str, object]]:
    table = pq.read_table(path)
    table.validate(full=True)
    texts = {field.name: "str" for field in table.schema if pa.types.is_string(field.type)}
    from_csv = pd.read_csv(path.with_suffix(".csv"), dtype=texts, keep_default_na=False, na_values=[""])
    pd.testing.assert_frame_equal(pd.read_parquet(path), from_csv, check_dtype=False, obj=path.name)
    rows: list[dict[str, object]] = table.to_pylist()
    return rows


def main(folder: Path) -> None:
    tables = {path.stem: read(path) for path in folder.glob("*.parquet")}
    for path in folder.glob("*.jsonl"):
        tables[path.stem] = json.loads(pd.read_json(path, lines=True, dtype=False).to_json(orient="records"))
    json.dump(tables, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
