"""An error in the program itself never ends plain or headless mode: it is reported, and told."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from p2p_universalis.present.answers import Answer
from p2p_universalis.present.news import NewsItem
from p2p_universalis.words import errors

KIND = "program_error"


class LineGuard:
    def __init__(self, tell: Callable[[NewsItem], None]) -> None:
        self._tell = tell
        self.reports: set[Path | None] = set()

    def answer(self, error: Exception) -> Answer:
        """For the line whose handling failed."""
        report = self._report(error)
        text = f"{errors.line_failed()} {errors.where_reported(report)}"
        return Answer(False, text, {"kind": KIND, "detail": str(report or "")})

    @contextmanager
    def outliving(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise  # Nobody is left to tell.
        except Exception as error:
            self.outlive(error)

    def outlive(self, error: BaseException) -> None:
        """Told once, since what cannot be printed fails again at every change."""
        known = len(self.reports)
        report = self._report(error)
        if len(self.reports) > known:
            text = f"{errors.went_on()} {errors.where_reported(report)}"
            data = {"kind": KIND, "player": "", "detail": str(report or "")}
            self._tell(NewsItem("notice", text, data))

    def _report(self, error: BaseException) -> Path | None:
        from p2p_universalis.storage.error_reports import write_report  # Slow to load.

        self.reports.add(report := write_report(error))
        return report
