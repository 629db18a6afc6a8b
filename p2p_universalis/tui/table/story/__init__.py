from p2p_universalis.tui.table.story.view import StoryView

__all__ = ["StoryView"]
