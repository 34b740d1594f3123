"""A class with three students, and questions to ask it."""

from dataclasses import dataclass

from embedcore.classroom.classes import Classes
from embedcore.classroom.members import Instructor, Student
from embedcore.classroom.questions import Key, Question

TEACHER, ADA, BO, CY, STRANGER = (letter * 43 for letter in "tabcx")
PETS = [{"en": "cat", "zh": "猫"}, {"en": "dog"}, {"en": "owl"}]
CHOICE = Question("choice", {"en": "Which?"}, options=PETS, key=Key([1], explanation={"en": "A dog barks."}))
NUMBER = Question("number", {"en": "How many?"}, key=Key([7319], [10], {"en": "There are 7319."}))
WORD = Question("word", {"en": "Which word?"}, key=Key(["Tanker"], explanation={"en": "It is tanker."}))
TEXT = Question("text", {"en": "Why?"})


@dataclass
class Class:
    store: Classes
    teacher: Instructor
    phrase: str
    students: list[Student]

    @classmethod
    def open(cls, store):
        teacher, phrase = store.create(TEACHER, "NLP 101")
        names = {ADA: "Ada", BO: "Bo", CY: "Cy"}
        return cls(store, teacher, phrase, [store.join(key, teacher.code, names[key]) for key in names])

    def ask(self, question, *answers):
        number = self.teacher.ask(question)
        self.answer(number, 1, *answers)
        return number

    def answer(self, number, round_, *answers):
        for student, given in zip(self.students, answers, strict=False):
            student.answer(number, round_, given)

    def restarted(self):
        """Another store on the same file, without the first having been closed."""
        return Classes(self.store.rooms.database.path)
