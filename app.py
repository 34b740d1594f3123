"""The home page."""

from embedui import shell
from embedui.views.home.doors import doors
from embedui.views.home.try_a_word import try_a_word, what_it_is

with shell.page("home"):
    found = try_a_word()
    doors()
    what_it_is(found)
