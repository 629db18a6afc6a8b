"""`universalis kit` and `universalis share`."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from p2p_universalis.cli.usage import fail
from p2p_universalis.words.i18n import _

if TYPE_CHECKING:
    from p2p_universalis.kit.gather import Step
    from p2p_universalis.kit.targets import System
    from p2p_universalis.kit.wheels import Unavailable

DEFAULT_FOLDER = Path("universalis-kit")
DEFAULT_PORT = 8642

Folder = Annotated[Path, typer.Argument(metavar=_("FOLDER"), help=_("The kit's folder."))]


def kit(
    folder: Folder = DEFAULT_FOLDER,
    offline: Annotated[
        bool,
        typer.Option(
            "--offline",
            help=_("Download nothing: pack what is installed, for computers like this."),
        ),
    ] = False,
    systems: Annotated[
        str | None,
        typer.Option(
            metavar=_("SYSTEMS"),
            help=_("Only these, separated by commas: windows, macos, linux, linux-arm."),
        ),
    ] = None,
) -> None:
    from p2p_universalis.kit.gather import Step, gather, plan
    from p2p_universalis.kit.manifest import PAGE, NotAKit
    from p2p_universalis.kit.wheels import Shortage

    steps = plan(None if systems is None else _chosen(systems))
    lacking: list[Step] = []

    def report(step: Step, lack: "Unavailable | None") -> None:
        done = steps.index(step) + 1
        count = f"[{done}/{len(steps)}]"
        if lack is None:
            print(count, _("{target}: ready").format(target=_title(step)), flush=True)
        elif not (offline and lack.why is Shortage.OFFLINE):
            lacking.append(step)
            message = _("{target}: LEFT OUT, {reason}")
            print(count, message.format(target=_title(step), reason=_reason(lack)), flush=True)
        show_progress(done)

    folder = folder.absolute()
    print(_("Gathering the kit in {folder} ...").format(folder=folder), flush=True)
    try:
        with _progress_bar(list(map(_title, steps))) as show_progress:
            manifest = gather(folder, steps, online=not offline, report=report)
    except NotAKit:
        message = _("{folder} holds other files and is not a kit. Name a new or empty folder.")
        fail(message.format(folder=folder))
    except BrokenPipeError:
        raise
    except OSError as error:
        message = _("Could not write the kit in {folder}: {error}. Free some room or name another.")
        fail(message.format(folder=folder, error=error.strerror or error))
    if not manifest.targets:
        fail(_("The kit serves no computer. Connect to the internet and try again."), 1)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    message = _(
        "The kit is ready: {megabytes} MB. Offer it on the network with `universalis share`, "
        "or copy the folder to a USB stick and open {page} from it."
    )
    print(message.format(megabytes=round(size / 1e6), page=PAGE))
    if lacking:
        fail(_("Some systems were left out, as listed above. Run this again to retry them."), 1)


def _chosen(listed: str) -> list["System"]:
    from p2p_universalis.kit.targets import SYSTEMS

    known = {system.key: system for system in SYSTEMS}
    keys = dict.fromkeys(key.strip().lower() for key in listed.split(","))
    for key in keys:
        if key not in known:
            message = _("There is no system {asked!r}. Choose among: {systems}.")
            fail(message.format(asked=key, systems=", ".join(known)))
    return [known[key] for key in keys]


def _title(step: "Step") -> str:
    from p2p_universalis.kit.targets import System

    if isinstance(step, System):
        return _("{system}, the download with Python in it").format(system=step)
    return str(step)


@contextmanager
def _progress_bar(titles: list[str]) -> Iterator[Callable[[int], None]]:
    """At a terminal, show the step under way. Yields what to call with the number of steps done."""
    from rich import progress

    columns = (progress.BarColumn(20), progress.TimeElapsedColumn(), "{task.description}")
    with progress.Progress(*columns, transient=True, disable=not sys.stdout.isatty()) as bar:
        task = bar.add_task(titles[0], total=len(titles))
        yield lambda done: bar.update(task, completed=done, description=[*titles, ""][done])


def _reason(lack: "Unavailable") -> str:
    from p2p_universalis.kit.wheels import Shortage

    return {
        Shortage.OFFLINE: _("there is no internet"),
        Shortage.NO_WHEEL: _("{detail} is not published for it"),
        Shortage.CLASH: _("no matching set of libraries was found ({detail})"),
        Shortage.DOWNLOAD_FAILED: _("the download failed: {detail}"),
    }[lack.why].format(detail=lack.detail)


def share(
    folder: Folder = DEFAULT_FOLDER,
    port: Annotated[
        int,
        typer.Option(min=0, max=65535, help=_("The port to try first; if it is taken, any other.")),
    ] = DEFAULT_PORT,
) -> None:
    from p2p_universalis.kit.manifest import NotAKit
    from p2p_universalis.kit.share import Kit, sharing
    from p2p_universalis.network.addresses import is_loopback

    def on_download(visitor: str, name: str) -> None:
        print(_("{address} is taking {file}.").format(address=visitor, file=name), file=sys.stderr)

    try:
        offered = Kit(folder)
    except (NotAKit, OSError):
        message = _(
            "{folder} is not a complete kit, so it is not shared. Name the kit's folder, or make "
            "one with `universalis kit` (add --offline if there is no internet)."
        )
        fail(message.format(folder=folder.absolute()))
    listed = os.environ.get("UNIVERSALIS_INTERFACES", "")
    confined_to = [name for name in listed.split(",") if name.strip()]
    try:
        with sharing(offered, confined_to, port, on_download) as addresses:
            if not addresses:
                message = _("This computer has no working address among {listed} (--interfaces).")
                fail(message.format(listed=listed))
            print(_("On the newcomer's computer, open this in a browser:"))
            for address in addresses:
                print(f"    http://{address}/")
            if all(is_loopback(address.host) for address in addresses):
                print(_("Only this computer can reach that. Check the network and --interfaces."))
            print(_("Press Ctrl-C to stop sharing."), flush=True)
            while True:
                time.sleep(3600)  # Unlike a wait on a lock, Ctrl-C ends this on Windows too.
    except BrokenPipeError:
        raise
    except OSError as error:
        message = _("Could not share: {error}. Check the network and try again.")
        fail(message.format(error=error.strerror or error))
