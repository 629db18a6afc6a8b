"""The kit's page of instructions, in every language at once: we cannot know the reader's."""

from collections import defaultdict
from importlib import resources

import jinja2

from p2p_universalis.kit.installer import INSTALLER
from p2p_universalis.kit.manifest import Manifest
from p2p_universalis.kit.targets import Target
from p2p_universalis.words.i18n import LANGUAGES, _, speaking


def render_page(manifest: Manifest) -> str:
    pythons = defaultdict(list)
    for target in map(Target.named, manifest.targets):
        pythons[target.computer].append(target.python)
    source = resources.files("p2p_universalis.kit") / "page.html"
    template = jinja2.Environment(autoescape=True).from_string(source.read_text(encoding="utf-8"))
    return template.render(
        sections={code: _words(code) for code in LANGUAGES},
        installer=INSTALLER,
        pythons=pythons,
        version=manifest.version,
    )


def _words(code: str) -> dict[str, str]:
    with speaking(code):
        return {
            "title": _("Install Universalis"),
            "lead": _("You need Python and a minute. No internet is used."),
            "download": _("Download the installer"),
            "command": _("Open a terminal and type:"),
            "drag": _(
                "File not found? Type the first word and a space, then drag the downloaded "
                "file into the terminal."
            ),
            "play": _("The game opens. Next time, the same command opens it again."),
            "stick": _(
                "Is this page on a USB stick? Skip the download, and run the installer "
                "that lies beside it."
            ),
            "systems": _("This kit serves:"),
        }
