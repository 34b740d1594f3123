"""The viewer's own words, which every scene carries to it."""

from embedcore.messages import msg

VIEWER_TEXT = {
    "map": msg("Map of words"),
    "search": msg("Search the map"),
    "matches": msg("Matches on this map: {count}"),  # the viewer fills it in
    "stretched": msg("stretched {factor}× to fit"),  # likewise
    "lasso": msg("Lasso"),
    "lassoHint": msg("Draw round some words to map them alone"),
    "zoomIn": msg("Zoom in"),
    "zoomOut": msg("Zoom out"),
    "fit": msg("Fit"),
    "saveHint": msg("Save as an image"),
    "play": msg("Play"),
    "pause": msg("Pause"),
    "moment": msg("Moment in training"),
    "turning": msg("drag to turn, shift-drag to move"),
}
