"""A class in four browsers at once. The server is killed while a question is open."""

import csv
import io
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import AXE, AXE_SCRIPT, EXEMPT, LAYOUT_FAULTS
from tools import driving

# `embedcore app --hosted`, without the warm-up run.
COMMAND = [
    sys.executable,
    "-c",
    "from embedui.queries import warm_up; warm_up.start = warm_up.start_kernel_compiler = lambda: None; "
    "from embedcore.cli import main; main()",
    *("app", "--hosted"),
]
NAME = '=1+1 <img src=x onerror="alert(1)">'
PREFIX = "/~/+"  # under which Community Cloud's proxy serves an app


@pytest.fixture
def new_browser(browser):
    pages, problems = [], []

    def new_browser(width=390):
        pages.append(page := driving.new_page(browser, width, 844))
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        return page

    yield new_browser
    for page in pages:
        page.unroute_all(behavior="ignoreErrors")
        page.context.close()
    assert not problems


def behind_a_proxy(page, address):
    """It serves nothing outside its prefix, and passes on no cookie or other header."""

    def relay(route):
        request = route.request
        if not request.url.startswith(f"{address}{PREFIX}/"):
            return route.abort()
        route.continue_(url=request.url.replace(PREFIX, "", 1), headers={})

    page.route(f"{address}/**", relay)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def panel(page):
    return expect(page.locator(".wv-class"))


def join(page, name, code=None):
    if code:
        page.locator("[name=code]").fill(code)
    page.locator("[name=name]").fill(name)
    page.keyboard.press("Enter")


def send(page, number):
    page.locator(".wv-class form input").fill(str(number))
    page.keyboard.press("Enter")


def faults(page):
    page.evaluate(AXE_SCRIPT)
    return page.evaluate(AXE, EXEMPT) + page.evaluate(LAYOUT_FAULTS)


def test_a_class_goes_on_through_a_reload_a_lost_connection_and_a_killed_server(new_browser, tmp_path):
    teacher, ada, lei, eve = new_browser(1366), new_browser(), new_browser(), new_browser()
    replies = []
    eve.on("requestfinished", lambda request: replies.append(request.response().text()))
    with driving.server(COMMAND, EMBEDCORE_DATA=str(tmp_path)) as (address, _):
        teacher.goto(f"{address}/classroom")
        driving.settle(teacher)
        press(teacher, "Open the class")
        link, code = teacher.locator(".wv-invitation a"), teacher.locator(".wv-invitation code").inner_text()
        eve.goto(link.get_attribute("href"))
        join(eve, NAME)
        behind_a_proxy(lei, address)
        lei.goto(f"{address}{PREFIX}/join?lang=zh")
        join(lei, "李雷", "222222")
        panel(lei).to_contain_text("没有使用这个课堂码")
        join(lei, "李雷", code.lower())
        ada.goto(f"{address}/classroom")
        driving.settle(ada)
        join(ada, "Ada", code)
        panel(teacher).to_contain_text("3 students")
        panel(eve).to_contain_text(NAME)

        press(teacher, "First lecture")
        press(ada, "Go to the instructor's step")
        panel(ada).to_contain_text("You are following")
        press(teacher, "Ask the room")
        send(ada, 12)
        panel(ada).to_contain_text("Sent.")
        panel(teacher).to_contain_text("1 of 3 have answered")
        lei.locator(".wv-class form input").fill("7")
        lei.reload()
        expect(lei.locator(".wv-class form input")).to_have_value("7")
        assert not faults(lei)

    # The server has been killed. One student answers all the same, and another is in mid-answer.
    send(eve, 30)
    panel(eve).to_contain_text("Not sent yet")
    panel(lei).to_contain_text("连接已断开")
    eve.goto("about:blank")
    with driving.server(COMMAND, port=urlsplit(address).port, EMBEDCORE_DATA=str(tmp_path)):
        eve.goto(f"{address}/join")
        panel(eve).to_contain_text("Your answer: 30")
        lei.locator(".wv-class form button").click()
        panel(lei).to_contain_text("你的答案：7")
        panel(teacher).to_contain_text("3 of 3 have answered")
        ada.reload()
        panel(ada).to_contain_text("Your answer: 12")
        teacher.reload()  # Streamlit's own reconnection can take a minute
        press(teacher, "Close and show the tally")
        panel(eve).to_contain_text("The median is 12.")
        press(teacher, "Ask again")
        panel(teacher).to_contain_text("0 of 3 have answered")
        panel(eve).to_contain_text("Your answer in round 1")
        eve.context.set_offline(True)
        send(eve, 70)
        panel(eve).to_contain_text("Not sent yet")
        eve.context.set_offline(False)
        panel(teacher).to_contain_text("1 of 3 have answered")
        assert replies and not [reply for reply in replies if "75 senses" in reply or "李雷" in reply]
        expect(ada.get_by_role("button", name="Answer A")).to_have_count(0)
        press(teacher, "Reveal the answer")
        for page in (teacher, ada, eve):
            panel(page).to_contain_text("“break” has 75 senses.")
            expect(page.locator(".wv-class-rounds span")).to_have_text(
                ["Round 1: 3 answers, 0 right", "Round 2: 1 answer, 1 right"]
            )
        unreadable = faults(eve) + faults(teacher)

        # Ada follows, wanders off, is left in peace, and comes back with one tap.
        bar = expect(ada.locator(".st-key-walkthrough"))
        press(teacher, "Next step")
        bar.to_contain_text("Step 2 of")
        press(ada, "Previous step")
        panel(ada).to_contain_text("Step 2 of")
        press(teacher, "Previous step")
        panel(ada).to_contain_text("You are following")
        ada.locator(".st-key-step-leave button:visible").click()
        bar.to_have_count(0)
        press(teacher, "Next step")
        panel(ada).to_contain_text("Step 2 of")
        bar.to_have_count(0)
        press(ada, "Go to the instructor's step")
        bar.to_contain_text("Step 2 of")

        teacher.goto(f"{address}/classroom")
        with teacher.expect_download() as download:
            press(teacher, "All answers (CSV)")
        rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
        assert [(row["student"], row["round"], float(row["answer"])) for row in rows] == [
            (f"'{NAME}", "1", 30),
            (f"'{NAME}", "2", 70),
            ("Ada", "1", 12),
            ("李雷", "1", 7),
        ]
    assert not unreadable
