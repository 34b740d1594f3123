"""What is left out of a rerun, or shared between visitors, changes nothing that a visitor sees."""

import pytest

from embedui.frame import awaiting
from embedui.stepper import deck
from embedui.views.train import views

RUN = {"corpus": "animals", "method": "svd", "dim": 5, "run": "animals:svd"}


@pytest.fixture
def newcomer(visitor):
    """Has opened no popover."""
    visitor.app.session_state["unfolded"] = set()
    return visitor


def calls_of(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or function(*given))
    return calls


def test_settings_count_before_their_popover_is_opened_and_are_kept_after_it_is_shut(newcomer, stranger):
    query = {"text": "a b c d", "dim": 3, "stage": 2}
    assert newcomer.open("skipgram", **query).components == stranger.open("skipgram", **query).components
    assert not newcomer.app.number_input and not newcomer.app.selectbox
    for is_open in (True, False):
        newcomer.app.session_state["lesson-settings"] = is_open
        assert newcomer.settle().widget("dim").value == 3


def test_a_click_on_train_runs_the_page_once_and_the_sidebar_follows(newcomer, stranger, monkeypatch):
    stranger.open("train", **RUN).click("start-run")
    newcomer.open("train", **RUN)
    runs = calls_of(monkeypatch, views, "controls")
    assert newcomer.click("start-run").query == stranger.query and len(runs) == 1
    first, second = (one.app.sidebar.get("html")[0].proto.body for one in (newcomer, stranger))
    assert first == second and "dimensions 5" in first


def test_a_class_shares_an_updates_stages_but_only_of_the_same_text(visitor, stranger, monkeypatch):
    drawn = calls_of(monkeypatch, deck, "slides_of")
    visitor.open("skipgram", text="my secret plan")
    assert "secret" not in str(stranger.open("skipgram", text="my public plan").components)
    assert stranger.open("skipgram", text="my secret plan").components == visitor.components
    assert len(drawn) == 2


def test_a_classs_progress_bars_ask_little_more_than_a_few_visitors():
    assert awaiting.poll_seconds(1, 0) == awaiting.poll_seconds(2, 1) == 0.5
    assert 100 / awaiting.poll_seconds(100, 0) <= 20
    assert sum(1 / awaiting.poll_seconds(1, ahead) for ahead in range(100)) < 35
