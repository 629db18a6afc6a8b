from tests.table.conftest import party

__all__ = ["party"]
