"""Takes the values of pandas and scipy apart into plain data, and puts them together again.

Neither is imported until such a value comes. The parts may come from a student: whatever they hold,
joining them builds a table or a matrix, or raises.
"""

import datetime
import importlib
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

_MAX_LENGTH = 2**24
"""The limit on an axis that takes no room on the channel, but does once it is built."""
_NUMBERS = "biufc"

Parts = tuple[Any, ...]


class LibraryCodec(NamedTuple):
    name: str
    noun: str
    module: str
    classes: str
    split: Callable[[Any], Parts]
    join: Callable[..., Any]

    def accepts(self, kind: type) -> bool:
        module = sys.modules.get(self.module)
        return any(issubclass(kind, getattr(module, x, ())) for x in self.classes.split())


def _pandas() -> Any:
    return importlib.import_module("pandas")


def _split_column(values: Any) -> Parts:
    pd, dtype = _pandas(), values.dtype
    if isinstance(dtype, np.dtype):
        return "array", np.asarray(values)
    array = getattr(values, "array", values)
    if isinstance(dtype, pd.CategoricalDtype):
        return "category", array.codes, _split_index(array.categories), array.ordered
    if isinstance(dtype, pd.IntervalDtype):
        return "interval", _split_column(array.left), _split_column(array.right), array.closed
    if isinstance(dtype, pd.PeriodDtype):
        return "period", array.asi8, dtype.name
    if isinstance(dtype, pd.DatetimeTZDtype):
        zone = getattr(dtype.tz, "key", None) or getattr(dtype.tz, "zone", None)
        offset = dtype.tz.utcoffset(None) or datetime.timedelta()
        return "zoned", np.asarray(array.tz_convert(None)), zone or offset.total_seconds()
    return "named", array.to_numpy(object, na_value=None), dtype.name


def _vector(part: Any, kinds: str) -> np.ndarray:
    """The libraries' compiled code trusts an array's axes and type, and may crash on others."""
    if type(part) is not np.ndarray or part.ndim != 1 or part.dtype.kind not in kinds:
        raise ValueError("no vector of that kind")
    return part.astype(part.dtype.newbyteorder("="), copy=False)


def _join_column(form: str, *parts: Any) -> Any:
    pd = _pandas()
    if form == "array":
        return _vector(parts[0], _NUMBERS + "mMOU")
    if form == "category":
        codes, categories = _vector(parts[0], "i"), _join_index(*parts[1])
        return pd.Categorical.from_codes(codes, categories, bool(parts[2]))
    if form == "interval":
        sides = (_join_column(*side) for side in parts[:2])
        return pd.arrays.IntervalArray.from_arrays(*sides, closed=parts[2])
    if form == "zoned":
        utc, zone = parts
        is_named = isinstance(zone, str)
        offset = datetime.timedelta(seconds=0 if is_named else zone)
        zone = (
            importlib.import_module("zoneinfo").ZoneInfo(zone)
            if is_named
            else datetime.timezone(offset)
        )
        times = pd.array(_vector(utc, "M")).tz_localize("UTC").tz_convert(zone)
        times.min(), times.max()  # pandas fails later on a year that it cannot put in a zone
        return times
    if form == "period":
        ordinals = _vector(parts[0], "i").astype(np.int64)
        return pd.arrays.PeriodArray(ordinals, dtype=pd.PeriodDtype(str(parts[1])))
    # Not any name: `U1000000000` would fill the memory.
    dtype = pd.api.types.pandas_dtype(str(parts[1]))
    is_extension = isinstance(dtype, pd.api.extensions.ExtensionDtype)
    return pd.array(_vector(parts[0], "O"), dtype if is_extension else object)


def _split_index(index: Any) -> Parts:
    if isinstance(index, _pandas().RangeIndex):
        return [index.name], (index.start, index.stop, index.step)
    levels = map(index.get_level_values, range(index.nlevels))
    return list(index.names), [_split_column(level) for level in levels]


def _join_index(names: list[Any], levels: Any) -> Any:
    pd = _pandas()
    if isinstance(levels, tuple):
        _require_short(len(range(*levels)))
        return pd.RangeIndex(*levels, name=names[0])
    columns = [_join_column(*level) for level in levels]
    # pandas takes a list as a label, and then fails to look it up or to show it.
    hash(tuple(label for column in columns if column.dtype == object for label in column))
    if len(columns) > 1:
        return pd.MultiIndex.from_arrays(columns, names=names)
    return pd.Index(columns[0], columns[0].dtype, name=names[0], tupleize_cols=False)


def _split_series(series: Any) -> Parts:
    return _split_column(series), _split_index(series.index), series.name


def _join_series(column: Parts, index: Parts, name: Any) -> Any:
    values = _join_column(*column)
    return _pandas().Series(values, _join_index(*index), values.dtype, name)


def _split_frame(frame: Any) -> Parts:
    dtypes = set(frame.dtypes)
    is_block = (
        len(dtypes) == 1 and isinstance(dtype := dtypes.pop(), np.dtype) and dtype.kind != "O"
    )
    data = frame.to_numpy() if is_block else [_split_column(x) for _, x in frame.items()]
    return data, _split_index(frame.index), _split_index(frame.columns)


def _join_frame(data: Any, index: Parts, columns: Parts) -> Any:
    pd, rows, labels = _pandas(), _join_index(*index), _join_index(*columns)
    if isinstance(data, np.ndarray):
        return pd.DataFrame(data, rows, labels, copy=False)
    arrays = [_join_column(*column) for column in data]
    if any(array.shape != (len(rows),) for array in arrays):
        raise ValueError("a column of another length")
    series = {at: pd.Series(array, dtype=array.dtype) for at, array in enumerate(arrays)}
    frame = pd.DataFrame(series, pd.RangeIndex(len(rows)))
    frame.index, frame.columns = rows, labels
    return frame


def _split_sparse(matrix: Any) -> Parts:
    entries = matrix.tocoo()
    is_matrix = isinstance(matrix, sys.modules["scipy.sparse"].spmatrix)
    return entries.data, entries.coords, matrix.shape, matrix.format, is_matrix


def _join_sparse(data: Any, places: Any, shape: Any, layout: str, is_matrix: bool) -> Any:
    sparse = importlib.import_module("scipy.sparse")
    _require_short(max(shape))
    data, places = _vector(data, _NUMBERS), tuple(_vector(axis, "i") for axis in places)
    entries = (sparse.coo_matrix if is_matrix else sparse.coo_array)(
        (data, places), shape, copy=True
    )
    # Some of the other layouts can take far more room than their entries.
    return entries.asformat(layout if layout in ("coo", "csc") else "csr")


def _require_short(length: int) -> None:
    if length > _MAX_LENGTH:
        raise ValueError("too long an axis")


FRAME = LibraryCodec("frame", "a DataFrame", "pandas", "DataFrame", _split_frame, _join_frame)
SERIES = LibraryCodec("series", "a Series", "pandas", "Series", _split_series, _join_series)
INDEX = LibraryCodec("index", "an Index", "pandas", "Index", _split_index, _join_index)
SPARSE = LibraryCodec(
    "sparse", "a sparse matrix", "scipy.sparse", "sparray spmatrix", _split_sparse, _join_sparse
)
_SCALAR = LibraryCodec(
    "scalar",
    "a time or an interval of pandas",
    "pandas.api.typing",
    "NaTType",
    lambda value: _split_column(_pandas().Series([value])),
    lambda *column: _pandas().array(_join_column(*column))[0],
)
LIBRARY_CODECS = (
    FRAME,
    SERIES,
    INDEX,
    SPARSE,
    _SCALAR,
    _SCALAR._replace(module="pandas", classes="Timestamp Timedelta Period Interval"),
    LibraryCodec("missing", "NaN", "pandas.api.typing", "NAType", lambda _: (), lambda: np.nan),
    LibraryCodec(
        "datetime",
        "a datetime",
        "datetime",
        "datetime",
        lambda value: (value.isoformat(),),
        datetime.datetime.fromisoformat,
    ),
    LibraryCodec(
        "date", "a date", "datetime", "date", lambda x: (x.toordinal(),), datetime.date.fromordinal
    ),
    LibraryCodec(
        "timedelta",
        "a timedelta",
        "datetime",
        "timedelta",
        lambda value: (value.days, value.seconds, value.microseconds),
        datetime.timedelta,
    ),
)
