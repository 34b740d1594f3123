import subprocess
import sys

from tools.driving import ROOT

FIRST_PAGE = """
import sys
from embedui.work import first_kernel, warm_up
first_kernel.launch = lambda: None
warm_up.before_the_first_page()
print(hasattr(sys.modules.get("pandas"), "Series"))
"""


def test_pandas_is_whole_before_any_job_could_import_it_beside_a_chart():
    ran = subprocess.run([sys.executable, "-c", FIRST_PAGE], cwd=ROOT, capture_output=True, text=True)
    assert ran.stdout.strip() == "True", ran.stderr
