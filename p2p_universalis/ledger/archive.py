"""What the ledger has worked out, kept in memory while recent and in an archive afterwards."""

from collections.abc import Iterator
from typing import Any, Generic, Protocol, TypeVar

import msgspec

T = TypeVar("T")
Row = tuple[str, bytes, bytes | None]

_KEPT_WARM = 1024


class Archive(Protocol):
    def has(self, id: bytes, /) -> bool:
        """Whether the entry is stored."""

    def cached(self, part: str, key: bytes, /) -> bytes | None:
        """A value from the rows of earlier checkpoints."""


class CachedMap(Generic[T]):
    """A map over one part of the archive. `put` a value again after changing it in place."""

    def __init__(self, archive: Archive, name: str, kind: Any) -> None:
        self._archive = archive
        self._name = name
        self._decoder: msgspec.msgpack.Decoder[T] = msgspec.msgpack.Decoder(kind)
        self._changed: dict[bytes, T] = {}
        self._warm: dict[bytes, T] = {}

    def get(self, key: bytes) -> T | None:
        if (value := self._changed.get(key)) is not None:
            return value
        if (value := self._warm.get(key)) is not None:
            return value
        if (stored := self._archive.cached(self._name, key)) is None:
            return None
        if len(self._warm) >= 2 * _KEPT_WARM:
            self._cool()
        value = self._warm[key] = self._decoder.decode(stored)
        return value

    def __getitem__(self, key: bytes) -> T:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def put(self, key: bytes, value: T) -> None:
        self._changed[key] = value

    def rows(self) -> Iterator[Row]:
        for key, value in self._changed.items():
            yield self._name, key, msgspec.msgpack.encode(value)

    def saved(self) -> None:
        self._warm.update(self._changed)
        self._changed.clear()
        self._cool()

    def _cool(self) -> None:
        self._warm = dict(list(self._warm.items())[-_KEPT_WARM:])


def numbered(number: int) -> bytes:
    """The key for a position in a list."""
    return number.to_bytes(4)
