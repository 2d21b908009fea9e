"""Packed archives: the standard library unpacks them, and the C library keeps what matters."""

from __future__ import annotations

import io
import os
import stat
from collections.abc import Callable, Iterable
from typing import IO, Any

from ._blocking import Task
from ._errors import UnsupportedError
from ._native import Pointer, c_array, c_path, call, ffi, lib, options, owned, result, string

HEAD_BYTES = 512
NOT_REGULAR = "in a packed archive, only regular files are read, and no links"


class Rejoined(io.RawIOBase):
    """A pipe, with the bytes in front again that were read to tell its format."""

    def __init__(self, head: bytes, rest: io.BufferedReader) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self.head.readinto(buffer) or self.rest.readinto1(buffer)


def fault(pack: Pointer, cause: object) -> None:
    call(lib.occonfig_pack_fault, pack, str(cause).encode(errors="backslashreplace").decode())


def offer(pack: Pointer, path: str, size: int, opener: Callable[[], IO[bytes] | None]) -> None:
    """`opener` gives None for what is no regular file."""
    if not (wanted := result(lib.occonfig_pack_offer, pack, c_path(path), min(size, 2**64 - 1))):
        return
    try:
        content = opener()
        # To ask for more than there is would allocate it.
        data = content.read(min(wanted, size or wanted)) if content else None
    except Exception as cause:  # each format and compression has exceptions of its own
        fault(pack, cause)
    else:
        if data is None:
            fault(pack, NOT_REGULAR)
        else:
            call(lib.occonfig_pack_add, pack, ffi.from_buffer(data), len(data))


def fill_from_tar(pack: Pointer, file: IO[bytes], compression: str, path: str) -> None:
    import bz2
    import gzip
    import lzma
    import tarfile
    import zlib

    class Header(tarfile.TarInfo):
        @classmethod
        def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
            """tarfile would take a missing or damaged header for the end."""
            try:
                return super().fromtarfile(archive)
            except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
                raise
            except tarfile.HeaderError as cause:
                if archive.offset == 0 and compression != "tar":
                    raise UnsupportedError(
                        f"{path}: this is compressed ({compression}), but no tar archive is found"
                        " in it: unpack it first"
                    ) from None
                raise tarfile.ReadError(cause) from None

    openers: dict[str, Any] = {"gzip": gzip.open, "xz": lzma.open, "bzip2": bz2.open}
    try:
        plain = file if compression == "tar" else openers[compression](file)
        archive: Any = tarfile.open(fileobj=plain, mode="r|", tarinfo=Header)  # noqa: SIM115
        while member := archive.next():
            archive.members.clear()
            if member.name and not member.isdir():
                content = archive.extractfile(member) if member.isreg() else None
                offer(pack, member.name, member.size, lambda: content)  # noqa: B023
    except (tarfile.TarError, EOFError, OSError, zlib.error, lzma.LZMAError) as cause:
        fault(pack, cause)


def fill_from_zip(pack: Pointer, file: IO[bytes]) -> None:
    import zipfile

    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as cause:
        return fault(pack, f"its index cannot be read: {cause}")
    for member in archive.infolist():
        if member.filename and not member.is_dir():
            is_link = stat.S_ISLNK(member.external_attr >> 16)
            opener = (lambda: None) if is_link else (lambda: archive.open(member))  # noqa: B023
            offer(pack, member.filename, member.file_size, opener)


def pack_of(path: str, groups: Iterable[str] | None) -> Pointer | None:
    """None for a path that the library is to open itself. A pipe can be looked at only once."""
    try:
        file = open(path, "rb")  # noqa: SIM115
    except OSError:
        return None
    with file:
        is_pipe = not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
        head = file.read(HEAD_BYTES)
        form = string(lib.occonfig_pack_detect(head, len(head)))
        if not form and not is_pipe:
            return None
        if form == "zstd" or (form == "zip" and is_pipe):
            raise UnsupportedError(f"{path}: Python cannot read {form} here: unpack it first")

        pack = owned(lib.occonfig_pack_new, c_path(path), groups)
        whole = io.BufferedReader(Rejoined(head, file))
        if not form:
            offer(pack, "", 0, lambda: whole)
        elif form == "zip":
            fill_from_zip(pack, file)
        else:
            fill_from_tar(pack, whole, form, path)
        return pack


def open_paths(paths: list[Pointer], packs: list[Pointer], **members: Any) -> Pointer:
    """The reader of an archive."""
    held = c_array("occonfig_packs", "occonfig_pack *", packs)
    settings = options("archive", paths=paths, packs=held, **members)
    return Task().run(lambda: owned(lib.occonfig_archive_open, None, settings))
