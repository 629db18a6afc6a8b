"""Lamplight and paper. Coins are the primary colour in both."""

from textual.theme import Theme

from p2p_universalis.present.badges import BADGES

DARK = Theme(
    name="dark",
    primary="#d9a441",
    secondary="#7fb4ca",
    accent="#c69ae0",
    success="#8fbf7f",
    warning="#e8915a",
    error="#ec7279",
    foreground="#e4dfd3",
    background="#17181d",
    surface="#202229",
    panel="#2d303a",
    dark=True,
    variables={
        "footer-background": "#202229",
        "footer-key-foreground": "#d9a441",
        "block-cursor-foreground": "#17181d",
        "button-color-foreground": "#17181d",
        "border-blurred": "#454957",
        "scrollbar": "#454957",
        "scrollbar-background": "#202229",
        "input-selection-background": "#d9a441 35%",
        **{f"player-{seat}": badge.on_dark for seat, badge in enumerate(BADGES)},
    },
)

LIGHT = Theme(
    name="light",
    primary="#8a5a00",
    secondary="#1f6482",
    accent="#7a3e9d",
    success="#2f6f2f",
    warning="#a84b0c",
    error="#b3262e",
    foreground="#26231d",
    background="#fbf8f0",
    surface="#f1ecdf",
    panel="#e1d9c5",
    dark=False,
    variables={
        "footer-background": "#f1ecdf",
        "footer-key-foreground": "#8a5a00",
        "block-cursor-foreground": "#fbf8f0",
        "button-color-foreground": "#fbf8f0",
        "border-blurred": "#b9af96",
        "scrollbar": "#b9af96",
        "scrollbar-background": "#f1ecdf",
        "input-selection-background": "#8a5a00 25%",
        **{f"player-{seat}": badge.on_light for seat, badge in enumerate(BADGES)},
    },
)
