from tests.files.conftest import lower_limits, workbook  # noqa: F401 (fixtures)
