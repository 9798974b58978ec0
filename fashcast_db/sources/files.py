"""Which file in the data folder is which source."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from fashcast_db.errors import FashcastError

READABLE = (".csv", ".tsv", ".txt", ".csv.gz", ".parquet")
# Passing over products.xlsx in silence would give a forecast without products.
UNREADABLE = (".xlsx", ".xls", ".xlsm", ".ods", ".numbers", ".json", ".zip")


@dataclass(frozen=True)
class DataFile:
    path: Path
    label: str | None = None  # what messages call it, if not data/NAME

    def __str__(self) -> str:
        name = self.label or f"data/{self.path.name}"
        return name.encode(errors="replace").decode()  # a name need not be valid text

    @property
    def stem(self) -> str:
        return self.path.name.partition(".")[0].strip().lower()

    @property
    def extension(self) -> str:
        return "." + self.path.name.partition(".")[2].lower()

    def checksum(self) -> str:
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise FashcastError(
                f"{self} cannot be opened: {error.strerror}. It must be one file that you may read."
            ) from None


def data_files(project: Path) -> list[DataFile]:
    """All but hidden files and a spreadsheet's lock files."""
    return [DataFile(path) for path in sorted((project / "data").glob("*")) if not path.name.startswith((".", "~"))]


def find_file(name: str, files: list[DataFile]) -> DataFile | None:
    named = [file for file in files if file.stem == name]
    match [file for file in named if file.extension in READABLE]:
        case [file]:
            return file
        case [first, second, *_]:
            raise FashcastError(f"{first} and {second} are both the source {name}. Remove or rename one.")
    for file in named:
        if file.extension in UNREADABLE:
            raise FashcastError(f"{file}: {file.extension} files cannot be read. Save it as data/{name}.csv.")
    return None
