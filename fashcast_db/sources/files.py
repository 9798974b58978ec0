"""Which file in the data folder is which source."""

import glob
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from fashcast_db.errors import FashcastError

READABLE = (".csv", ".tsv", ".txt", ".csv.gz", ".xlsx", ".parquet")
# Passing over products.xls in silence would give a forecast without products.
UNREADABLE = (".xls", ".xlsm", ".ods", ".numbers", ".json", ".zip")
_TABLE_LOGS = ("_delta_log", ".hoodie", "metadata")


@dataclass(frozen=True)
class DataFile:
    path: Path
    label: str | None = None  # what messages call it, if not data/NAME

    def __str__(self) -> str:
        name = self.label or f"data/{self.path.name}"
        return name.encode(errors="replace").decode()  # a name need not be valid text

    @property
    def stem(self) -> str:
        return self.path.name.lower().removesuffix(self.extension).strip()

    @property
    def extension(self) -> str:
        suffixes = [suffix.lower() for suffix in self.path.suffixes]
        return "".join(suffixes[-2:] if suffixes[-1:] == [".gz"] else suffixes[-1:])

    @property
    def parts(self) -> list[Path]:
        """The files of a folder that is one table in Parquet, as Spark writes it. Empty for anything else."""
        found = sorted(self.path.rglob("*.parquet")) if self.path.is_dir() else []
        names = {path: path.relative_to(self.path).parts for path in found if path.is_file()}
        if found and any((self.path / log).is_dir() for log in _TABLE_LOGS):
            raise FashcastError(
                f"{self} is a Delta, Hudi or Iceberg table, whose files include deleted rows. "
                'Read it from Spark\'s catalog, with engine = "spark" and table instead of path.'
            )
        return [path for path, own in names.items() if not any(name.startswith((".", "_")) for name in own)]

    def checksum(self) -> str:
        try:
            if parts := self.parts:  # which may be too large to read twice
                return repr([(str(part), part.stat().st_size, part.stat().st_mtime_ns) for part in parts])
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise FashcastError(
                f"{self} cannot be opened: {error.strerror}. It must be one file that you may read."
            ) from None


def data_files(project: Path) -> list[DataFile]:
    """All but hidden files and a spreadsheet's lock files."""
    return [DataFile(path) for path in sorted((project / "data").glob("*")) if not path.name.startswith((".", "~"))]


def matching_files(project: Path, name: str, pattern: str) -> list[DataFile]:
    """The files of a source's `path`, in the order of their names, with till-9 before till-10."""
    pattern = pattern.replace("\\", "/")
    if (folder := DataFile(project / pattern, pattern)).parts:
        return [folder]
    names = glob.glob(pattern, root_dir=project, recursive=True)  # noqa: PTH207 (Path.glob takes no absolute pattern)
    names = [pattern] if (project / pattern).is_file() else sorted(names, key=_natural_order)
    found = (DataFile(project / name, Path(name).as_posix()) for name in names)
    files = [file for file in found if file.path.is_file() and not file.path.name.startswith((".", "~"))]
    if not files:
        raise FashcastError(
            f"fashcast.toml: path under [sources.{name}] is {pattern!r}, which matches no file. "
            "Correct it. A path starts from the project's folder."
        )
    for file in files:
        _refuse_unreadable(file, name)
    return files


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(Path(name).with_suffix("")).lower()), name


def _refuse_unreadable(file: DataFile, name: str) -> None:
    if file.extension in UNREADABLE:
        raise FashcastError(f"{file}: {file.extension} files cannot be read. Save it as {name}.csv or {name}.xlsx.")


def find_file(name: str, files: list[DataFile]) -> DataFile | None:
    named = [file for file in files if file.stem == name]
    match [file for file in named if file.extension in READABLE]:
        case [file]:
            return file
        case [first, second, *_]:
            raise FashcastError(f"{first} and {second} are both the source {name}. Remove or rename one.")
    for file in named:
        _refuse_unreadable(file, name)
    return None
