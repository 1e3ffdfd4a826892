"""The files inside a folder or a .zip."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from analysis.errors import InputError
from analysis.files import limits
from analysis.files.locations import files_in, tables_among


@dataclass(frozen=True)
class Packed:
    """A file in a .zip. It is unpacked in memory, so that no customer is left on a disk."""

    archive: Path
    name: str

    def __str__(self) -> str:
        return f"{self.archive}/{self.name}"

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix

    def read_bytes(self) -> bytes:
        with zipfile.ZipFile(self.archive) as archive:
            try:
                return archive.read(self.name)
            except RuntimeError as error:  # a password, or a compression that Python lacks
                raise zipfile.BadZipFile(error) from None


File = Path | Packed


def members(path: Path) -> list[File]:
    """The files of tables in a folder or a .zip, in order of name. Any other file is its own."""
    found: list[File] = []
    for file in map(limits.check_file, files_in(path)):
        if file.suffix.lower() == ".zip":
            check_unpacked(file)
            with zipfile.ZipFile(file) as archive:
                names = tables_among(map(PurePosixPath, archive.namelist()))
            found += [Packed(file, str(name)) for name in names]
        else:
            found.append(file)
    if not found:
        raise InputError(path, "it holds no CSV, Excel or Parquet file", "Check the path.")
    return found


def partitions(file: File, within: Path) -> dict[str, str]:
    """The columns that a warehouse wrote into the path, as in orders/store=North/part-0.parquet."""
    inner = PurePosixPath(file.name) if isinstance(file, Packed) else file.relative_to(within)
    pairs = (unquote(each).partition("=") for each in inner.parts[:-1])
    return {name: value for name, is_pair, value in pairs if is_pair}


def seekable(file: File) -> Path | io.BytesIO:
    return file if isinstance(file, Path) else io.BytesIO(file.read_bytes())


def check_unpacked(file: File) -> None:
    """A .zip, or a workbook, which is one inside."""
    if zipfile.is_zipfile(content := seekable(file)):
        with zipfile.ZipFile(content) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check(file, unpacked, limits.BYTES, "bytes, unpacked")
