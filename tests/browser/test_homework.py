"""A homework by link, which only the two browsers keep."""

import csv
from urllib.parse import urlsplit

from playwright.sync_api import expect

import embedcore as ec
from tools import driving


def download(page, label, folder):
    with page.expect_download() as coming:
        page.get_by_role("button", name=label).click()
    coming.value.save_as(path := folder / coming.value.suggested_filename)
    return path


def test_a_homework_goes_from_the_instructor_to_a_student_and_back(visit, browser, tmp_path):
    teacher = visit("exercises?view=sets&kinds=cosine|outside_gradient")
    teacher.get_by_role("button", name="Make the set").click()
    handout = ec.load_exercises(download(teacher, "Download the set file", tmp_path)).handout
    cosine, gradient = (handout.problem("张伟", index) for index in range(2))

    link = urlsplit(teacher.locator("code", has_text="view=homework").first.inner_text().strip())
    student = driving.new_page(browser, 390, 844)
    with driving.server() as (address, _):  # one that has never seen the set
        student.goto(f"{address}{link.path}?{link.query}")
        student.get_by_label("Your name").fill("张伟")
        student.keyboard.press("Enter")
        student.get_by_role("textbox", name="Your answer").fill(f"{1 - cosine.solve():.3f}")
        student.get_by_role("button", name="Next question").click()  # without leaving the box first
        expect(matrix := student.locator("textarea[aria-label='Your answer']")).to_be_editable()
        driving.settle(student)
        matrix.fill(gradient.key())
    expect(matrix).to_be_disabled()
    with driving.server(port=urlsplit(address).port):  # it was killed, and comes back with nothing
        expect(student.get_by_text("Saved in this browser")).to_be_visible()
        driving.settle(student)
        student.get_by_role("button", name="Finish").click()
        expect(student.get_by_text("You have answered every question.")).to_be_visible()
        driving.settle(student)
        student.reload()
        answers = download(student, "Download the answer file", tmp_path)
    student.context.close()

    teacher.goto(teacher.url.replace("view=sets", "view=marks"))
    expect(teacher.get_by_text("Nobody has handed in")).to_be_visible()
    teacher.locator("[data-testid=stExpander] input[type=file]").set_input_files(answers)
    expect(teacher.get_by_role("cell", name="That is the cosine distance")).to_be_visible()
    with download(teacher, "Gradebook (CSV)", tmp_path).open(encoding="utf-8-sig") as file:
        assert [(row["name"], row["q1"], row["q2"]) for row in csv.DictReader(file)] == [("张伟", "0", "1")]
