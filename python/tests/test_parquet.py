from datetime import datetime

import pyarrow
import pyarrow.parquet
from conftest import command


def test_a_data_set_is_one_table_with_its_partitions(tmp_path):
    moment = datetime(2026, 1, 5, 12, 30)
    first = {
        "id": pyarrow.array([1], pyarrow.int32()),
        "text": pyarrow.array(["I love it"]).dictionary_encode(),
        "at": pyarrow.array([moment], pyarrow.timestamp("us")),
    }
    second = {
        "at": pyarrow.array([moment], pyarrow.timestamp("ns")),
        "text": pyarrow.array(["I hate it"], pyarrow.large_string()),
        "id": pyarrow.array([2**40]),
    }
    for folder, columns in (("shop=a%20b", first), ("shop=__HIVE_DEFAULT_PARTITION__", second), ("_temporary", first)):
        (tmp_path / "set" / folder).mkdir(parents=True)
        pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "set" / folder / "part.parquet")
    (tmp_path / "set/_SUCCESS").touch()
    expected = [
        {"id": 2**40, "text": "I hate it", "at": moment, "shop": None, "sentiment": "negative"},
        {"id": 1, "text": "I love it", "at": moment, "shop": "a b", "sentiment": "positive"},
    ]
    for inputs in ([tmp_path / "set"], [tmp_path / "set/_SUCCESS", *sorted(tmp_path.glob("set/shop*/*"))]):
        command("analyze", *inputs, "-o", tmp_path / "out.parquet")
        assert pyarrow.parquet.read_table(tmp_path / "out.parquet").select(list(expected[0])).to_pylist() == expected
