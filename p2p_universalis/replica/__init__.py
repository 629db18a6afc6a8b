"""Keeps every player's copy of a game equal: Automerge documents over a SQLite store.

protocol/replica.md describes what travels. Entries are opaque here; the host judges them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .edits import Splice as Splice
    from .edits import carry as carry
    from .host import Fault as Fault
    from .host import Host as Host
    from .host import Verdict as Verdict
    from .notebook import Editor as Editor
    from .notebook import Notebook as Notebook
    from .notebook import NotebookFull as NotebookFull
    from .process import ProcessWorker as ProcessWorker
    from .replica import Replica as Replica
    from .store import Record as Record
    from .store import Store as Store
    from .store import StoreDamaged as StoreDamaged
    from .store import StoreError as StoreError
    from .store import StoreFull as StoreFull
    from .store import StoreTooNew as StoreTooNew
    from .store import salvage as salvage
    from .store import set_aside as set_aside
    from .worker import InlineWorker as InlineWorker
    from .worker import Worker as Worker

# Loaded on demand, since the child process imports this package and needs none of them.
_HOMES = {
    "edits": "Splice carry",
    "host": "Fault Host Verdict",
    "notebook": "Editor Notebook NotebookFull",
    "process": "ProcessWorker",
    "replica": "Replica",
    "store": "Record Store StoreDamaged StoreError StoreFull StoreTooNew salvage set_aside",
    "worker": "InlineWorker Worker",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(name)
