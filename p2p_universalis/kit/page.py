"""The kit's page of instructions, in every language at once: we cannot know the reader's."""

from collections import defaultdict
from importlib import resources

import jinja2

from p2p_universalis.kit.installer import INSTALLER
from p2p_universalis.kit.manifest import Manifest
from p2p_universalis.kit.portable import FOLDER
from p2p_universalis.kit.targets import SYSTEMS, Target
from p2p_universalis.words.i18n import LANGUAGES, _, speaking


def render_page(manifest: Manifest) -> str:
    pythons = defaultdict(list)
    for target in map(Target.named, manifest.targets):
        pythons[target.computer].append(target.python)
    megabytes = {
        system: round(manifest.downloads[system.archive] / 1e6)
        for system in SYSTEMS
        if system.archive in manifest.downloads
    }
    folder = resources.files("p2p_universalis.kit")
    environment = jinja2.Environment(autoescape=True)
    section, page = (
        environment.from_string((folder / name).read_text(encoding="utf-8"))
        for name in ("section.html", "page.html")
    )
    sections = {}
    for code in LANGUAGES:
        with speaking(code):
            sections[code] = section.render(
                _=_, megabytes=megabytes, folder=FOLDER, installer=INSTALLER, pythons=pythons
            )
    return page.render(sections=sections, version=manifest.version)
