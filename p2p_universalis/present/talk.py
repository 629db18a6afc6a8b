"""Table talk, which is no part of the story."""

from p2p_universalis.present.badges import signed
from p2p_universalis.present.parts import Article, Paragraph
from p2p_universalis.present.text import muted, text
from p2p_universalis.present.viewer import Viewer, for_viewer
from p2p_universalis.words.i18n import _, pgettext
from p2p_universalis.words.lines import clean


@for_viewer
def talk(viewer: Viewer, last: int) -> Article:
    def make() -> Article:
        said = [
            Paragraph(signed(remark.seat, remark.name) + text(f": {clean(remark.text)}"), item=True)
            for remark in viewer.table.talk(last)
        ]
        said = said or [Paragraph(muted(_("Open to all, any time.")))]
        return Article(pgettext("pane", "Table talk"), said, from_the_end=True)

    return viewer.kept("talk", (viewer.table.remarks, last), make)
