"""Tables in Parquet files."""

import contextlib
import io
from collections.abc import Iterator
from typing import Any

from embedcore.errors import InputError
from embedcore.io.decoding import TextFile
from embedcore.io.registry import SIGNATURE
from embedcore.io.source import check_size, excerpt, require_memory_to_read
from embedcore.io.table import MOST_COLUMNS, Record, Table, TableFormat, cell_text, too_wide

CELLS_TOGETHER = 20_000


@contextlib.contextmanager
def _as_damage(name: str) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            "{name} is damaged or cut off: {cause}.", name=name, cause=excerpt(str(error))
        ) from error


def _cell(value: object) -> str:
    if isinstance(value, list):  # as in JSON
        return " ".join(item for item in value if isinstance(item, str))
    return value.decode(errors="replace") if isinstance(value, bytes) else cell_text(value)


def _cells(column: Any) -> list[str]:
    """Rows that repeat a long text share one string, so a small file cannot expand before it is counted."""
    if hasattr(column, "dictionary"):
        distinct = _cells(column.dictionary.take(used := column.indices.unique()))
        return list(
            map(dict(zip(used.to_pylist(), distinct, strict=True)).__getitem__, column.indices.to_pylist())
        )
    return [value if isinstance(value, str) else _cell(value) for value in column.to_pylist()]


def _flat(table: Any) -> Any:
    """Nested fields become columns such as `post.body`. The index that pandas adds is left out."""
    while (flat := table.flatten()).schema != table.schema:
        table = flat
    return table.select(
        [i for i, name in enumerate(table.column_names) if not name.startswith("__index_level_")]
    )


def _parquet_table(source: TextFile) -> Table:
    import pyarrow as pa
    from pyarrow import parquet

    name = source.file.name
    check_size(name, source.file.size)
    data = source.file.read()
    with _as_damage(name):
        about = parquet.read_metadata(io.BytesIO(data))
        columns = _flat(about.schema.to_arrow_schema().empty_table()).column_names
        groups = [about.row_group(i).total_byte_size for i in range(about.num_row_groups)]
    if len(columns) > MOST_COLUMNS:
        raise too_wide(name)
    if not columns:
        raise InputError("{name} is empty.", name=name)
    check_size(name, max(sum(groups), about.num_rows * len(columns)))
    require_memory_to_read(name, len(data) + 3 * max(groups, default=0))

    def records() -> Iterator[Record]:
        number, size = 1, 0
        with _as_damage(name):
            paths = [about.schema.column(i).path for i in range(about.num_columns)]
            file = parquet.ParquetFile(io.BytesIO(data), read_dictionary=paths)
            for batch in file.iter_batches(CELLS_TOGETHER // len(columns), use_threads=False):
                cells = [_cells(own.combine_chunks()) for own in _flat(pa.table(batch)).columns]
                check_size(name, size := size + sum(sum(map(len, own)) for own in cells))
                yield from enumerate(map(list, zip(*cells, strict=True)), number)
                number += batch.num_rows

    return Table(name, columns, records, "utf-8")


PARQUET = TableFormat(
    label="Parquet",  # not translated
    suffixes=(".parquet",),
    precedence=SIGNATURE + 33,
    sniff=lambda source: source.file.head.startswith(b"PAR1\x15"),
    read=_parquet_table,
)
