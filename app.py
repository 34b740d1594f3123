"""The home page."""

from embedui import shell
from embedui.views.home.landing import show_entry_points, show_introduction, show_word_search

with shell.page("home"):
    found = show_word_search()
    show_entry_points()
    show_introduction(found)
