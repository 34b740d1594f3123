import dataclasses
import io
import zipfile

import pytest

from embedcore.io import Upload
from embedcore.resources import limits


@pytest.fixture
def lower_limits(monkeypatch):
    def lower(**changes):
        monkeypatch.setenv("EMBEDCORE_PROFILE", "local")
        monkeypatch.setitem(limits.PROFILES, "local", dataclasses.replace(limits.limits(), **changes))

    return lower


@pytest.fixture
def zipped():
    def pack(members, name="archive.zip"):
        with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, content)
        return Upload(name, stream.getvalue())

    return pack


@pytest.fixture
def workbook():
    import openpyxl

    def build(*sheets):
        book = openpyxl.Workbook()
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
        book.save(stream := io.BytesIO())
        return Upload("book.xlsx", stream.getvalue())

    return build
