"""Turn an installed distribution back into a wheel, with no source tree and no network."""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Iterator
from email import message_from_string
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.utils import canonicalize_name

import p2p_universalis
from p2p_universalis.system import replace

PROGRAM = "p2p-universalis"

# What an installer adds to a distribution; direct_url.json would give away a local path.
_INSTALLER_FILES = {"INSTALLER", "REQUESTED", "RECORD", "direct_url.json", "uv_cache.json"}


def repack(name: str, folder: Path) -> Path:
    installed = distribution(name)
    wheel = folder / _file_name(installed)
    draft = wheel.with_suffix(".part")
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(draft, "w") as archive:
        for inside, path in sorted(_files(installed)):
            data = path.read_bytes()
            # ZipInfo's default date is fixed, so the same files give the same wheel.
            archive.writestr(zipfile.ZipInfo(inside), data, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
            rows.writerow([inside, f"sha256={digest.decode()}", len(data)])
            if inside.endswith(".dist-info/WHEEL") and inside.count("/") == 1:
                record_name = inside.replace("/WHEEL", "/RECORD")
        rows.writerow([record_name, "", ""])
        archive.writestr(zipfile.ZipInfo(record_name), record.getvalue(), zipfile.ZIP_DEFLATED)
    return replace(draft, wheel)


def _file_name(installed: Distribution) -> str:
    tags = message_from_string(installed.read_text("WHEEL") or "").get_all("Tag")
    if not tags or not installed.files:
        raise LookupError(installed.name)  # Not from a wheel: a system package, say.
    columns = zip(*(tag.split("-") for tag in tags), strict=True)
    joined = (".".join(sorted(set(column))) for column in columns)
    name = canonicalize_name(installed.name).replace("-", "_")
    return "-".join([name, installed.version, *joined]) + ".whl"


def _files(installed: Distribution) -> Iterator[tuple[str, Path]]:
    is_program = canonicalize_name(installed.name) == PROGRAM
    for file in installed.files or ():
        if file.parts[0].endswith(".dist-info"):
            wanted = file.name not in _INSTALLER_FILES
        else:
            # What lies outside site-packages is scripts, which the next install makes anew.
            wanted = not is_program and file.parts[0] != ".." and file.suffix != ".pyc"
        if wanted:
            yield file.as_posix(), Path(file.locate())
    if is_program:
        # An editable install records none of its files, so take those that are running.
        package = Path(p2p_universalis.__file__).parent
        for path in package.rglob("*"):
            inside = path.relative_to(package.parent)
            stray = any(part == "__pycache__" or part.startswith(".") for part in inside.parts)
            if path.is_file() and not stray:
                yield inside.as_posix(), path
