"""Measures each case's peak beside its estimate, and prints a line of JSON for it.

python -m tests.peaks.sweep [--thorough] [WORDS that a case's name must hold]
"""

import json
import os
import sys

from embedcore.errors import InputError
from embedcore.resources.limits import CLAIM
from tests.peaks import documents, downloads, files, methods, pages, studies, tasks
from tests.peaks.gauge import gauge

GROUPS = {
    "methods": methods,
    "tasks": tasks,
    "files": files,
    "pages": pages,
    "studies": studies,
    "downloads": downloads,
    "documents": documents,
}


def main(arguments):
    os.environ["EMBEDCORE_PROFILE"] = "hosted"
    words = [word for word in arguments if word != "--thorough" and word not in GROUPS]
    for group in [name for name in GROUPS if name in arguments] or GROUPS:
        for name, cost, work in GROUPS[group].cases("--thorough" in arguments):
            if all(word in name for word in words):
                print(json.dumps({"group": group, "name": name} | measured(cost, work)), flush=True)


def measured(cost, work):
    try:
        cost.require_allowed()
    except InputError as error:
        if "would need" in str(error):
            return {
                "estimate": float(cost.peak_bytes),
                "seconds": 0,
                "peak": 0,
                "cpu": 0,
                "end": f"refused: {error}",
            }
    claims = [cost.peak_bytes]  # a reader raises its estimate as it learns what a file holds
    CLAIM.set(claims.append)
    return gauge(work) | {"estimate": float(max(claims)), "seconds": cost.seconds}


if __name__ == "__main__":
    main(sys.argv[1:])
