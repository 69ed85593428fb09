"""Parquet files, through the optional pyarrow."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from twinsight.core.model.errors import TwinsightError

# Rows held in memory at a time. Larger groups compress a little better, and keep the window waiting longer.
ROW_GROUP = 5_000


def _arrow() -> Any:
    try:
        import_module("pyarrow.parquet")
    except ImportError as error:
        raise TwinsightError("Parquet needs pyarrow: install Twinsight as twinsight[parquet].") from error
    return import_module("pyarrow")


def read(path: Path) -> Iterator[dict[str, object]]:
    arrow = _arrow()
    try:
        with path.open("rb") as source:
            for batch in arrow.parquet.ParquetFile(source).iter_batches(ROW_GROUP):
                yield from batch.to_pylist()
    except arrow.ArrowInvalid as error:
        raise TwinsightError(f"{path.name} is not a Parquet file.") from error


def write(path: Path, columns: Sequence[str], records: Iterable[dict[str, object]]) -> None:
    """Write labelled pairs with fixed types, so that an empty column does not change the schema."""
    arrow = _arrow()
    numbers = arrow.list_(arrow.float64())
    alignment = dict.fromkeys(("geometry", "shared_a", "shared_b"), numbers)
    alignment |= {"mirrored": arrow.bool_(), "quarter_turns": arrow.int64(), "sound": arrow.string()}
    types = dict.fromkeys(("dhash_distance", "matcher_version", "group_a", "group_b"), arrow.int64()) | {
        "distance": arrow.float64(),
        "inferred": arrow.bool_(),
        "model_labelled": arrow.bool_(),
        "in_bulk": arrow.bool_(),
        "alignment": arrow.struct(alignment),
        "segments": arrow.list_(numbers),
    }
    schema = arrow.schema([(column, types.get(column, arrow.string())) for column in columns])
    remaining = iter(records)
    with path.open("wb") as out, arrow.parquet.ParquetWriter(out, schema) as writer:
        while group := list(islice(remaining, ROW_GROUP)):
            writer.write_table(arrow.Table.from_pylist(group, schema))
