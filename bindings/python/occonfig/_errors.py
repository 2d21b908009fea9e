"""An exception for each of the library's error codes."""

from __future__ import annotations


class Error(Exception):
    """Any failure. What is not known of its place is None."""

    code: int = -1
    file: str | None = None
    field: str | None = None
    line: int | None = None
    column: int | None = None
    http_status: int | None = None


class OutOfMemoryError(Error, MemoryError):
    """The library ran out of memory."""

    code = 1


class ArgumentError(Error, ValueError):
    """The call was given something that it cannot take."""

    code = 2


class ClosedError(ArgumentError):
    """The reader, watch or fake has been closed."""


class ABIError(Error):
    """The package was built for a newer library."""

    code = 3


class UnsupportedError(Error):
    """This reader or this build cannot do that."""

    code = 4


class FileError(Error, OSError):
    """A file could not be read or written."""

    code = 5


class LimitError(Error):
    """Input is past a limit, which the message names."""

    code = 6


class ParseError(Error, ValueError):
    """Text is malformed."""

    code = 20


class KindError(Error, TypeError):
    """An object is not of the kind that was asked for."""

    code = 21


class FieldTypeError(Error, TypeError):
    """A field holds the wrong type."""

    code = 22


class AbsentError(Error, LookupError):
    """A field or entry that is needed is not there."""

    code = 23


class InvalidError(Error, ValueError):
    """An object breaks a rule."""

    code = 24


class MismatchError(Error):
    """Two things that must agree do not."""

    code = 25


class BlockedError(Error):
    """A precondition forbids the change."""

    code = 26


class ConfigError(Error):
    """There is no usable kubeconfig or credentials."""

    code = 40


class ConnectError(Error, ConnectionError):
    """The server could not be reached."""

    code = 41


class TLSError(Error, ConnectionError):
    """The TLS handshake or the server's certificate failed."""

    code = 42


class TimedOutError(Error, TimeoutError):
    """The deadline passed."""

    code = 43


class CanceledError(Error):
    """The reader was canceled."""

    code = 44


class UnauthorizedError(Error):
    """The server does not accept the credentials."""

    code = 45


class ForbiddenError(Error):
    """The user lacks a right. The message gives the rule that grants it."""

    code = 46


class NotFoundError(Error, LookupError):
    """No object has that name."""

    code = 47


class NotServedError(Error):
    """The cluster does not serve that kind."""

    code = 48


class ExistsError(Error):
    """An object has that name already."""

    code = 49


class ConflictError(Error):
    """The object changed since it was read."""

    code = 50


class ServerError(Error):
    """Any other refusal or fault of the server."""

    code = 51


BY_CODE = {error.code: error for error in Error.__subclasses__()}

# Tracebacks and pickles name a class by its module, which should be the public one.
for public in (Error, ClosedError, *BY_CODE.values()):
    public.__module__ = "occonfig"
