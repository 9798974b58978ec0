"""A project folder for a simulated fashion chain."""

from pathlib import Path
from tempfile import TemporaryDirectory

from fashcast_db.errors import FashcastError

__all__ = ["write_demo"]

MARKER = ".fashcast-demo"


def write_demo(folder: Path) -> None:
    """Fills a new or empty folder. An earlier demo is left exactly as its user has it."""
    try:
        if (folder / MARKER).exists():
            return
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise FashcastError(f"{folder} holds other files. Give the demo a new or empty folder.")
        # Written aside and moved in, so that an interrupted run leaves the folder empty.
        with TemporaryDirectory(dir=folder) as draft:
            _write_project(Path(draft))
            for entry in list(Path(draft).iterdir()):
                entry.rename(folder / entry.name)
        (folder / MARKER).write_text("`fashcast demo` made this folder, and will not write over its files.\n")
    except OSError as error:
        raise FashcastError(f"{folder}: {error.strerror}. Give the demo a folder that it can write to.") from None


def _write_project(folder: Path) -> None:
    # These are slow to import, and only a new demo needs them.
    import pyarrow as pa
    import pyarrow.parquet as pq

    from fashcast_db.demo.simulation import simulate

    (folder / "fashcast.toml").write_bytes(Path(__file__).with_name("fashcast.toml").read_bytes())
    for name, rows in simulate().items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        if path.suffix == ".csv":
            rows.to_csv(path, index=False)
        else:
            table = pa.Table.from_pandas(rows.drop(columns="date"), preserve_index=False)
            pq.write_table(table.add_column(0, "date", pa.array(rows["date"]).cast("date32")), path, store_schema=False)
