"""How well `ec.contrast` ranks words as people do, on DWUG English (Schlechtweg et al., 2021).

    python -m benchmarks.dwug FOLDER [ENCODER]

FOLDER is the unpacked data set, with data/ and stats/. Each period's judged passages are one corpus, in which
the target is written as its lemma. The passages come word by word, which `unit="auto"` reads as related
neighbours, so both that order and a shuffled one are scored.
"""

import csv
import itertools
import random
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import embedcore as ec
from benchmarks.measuring import print_table

ENCODER = "distilbert/distilbert-base-uncased"


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)


def periods(folder: Path, is_shuffled: bool) -> list[ec.Corpus]:
    texts: dict[int, list[str]] = {1: [], 2: []}
    for path in sorted(folder.glob("data/*/uses.csv")):
        for use in _read(path).itertuples():
            start, end = map(int, use.indexes_target_token.split(":"))
            texts[use.grouping].append(use.context[:start] + use.lemma.split("_")[0] + use.context[end:])
    for own in texts.values() if is_shuffled else ():
        random.Random(0).shuffle(own)
    return [ec.Corpus.from_texts(own, name=f"period {number}") for number, own in texts.items()]


def main() -> None:
    folder, name = Path(sys.argv[1]), (sys.argv[2:] or [ENCODER])[0]
    judged = _read(folder / "stats" / "opt" / "stats_groupings.csv")
    graded = pd.Series(judged.change_graded.to_numpy(float), judged.lemma.str.split("_").str[0])
    rows = []
    for encoder, order in itertools.product((None, name), ("shuffled", "by word")):
        (first, second), started = periods(folder, order == "shuffled"), time.process_time()
        shifts = ec.contrast(first, second, words=list(graded.index), encoder=encoder).table["shift"].dropna()
        seconds, rho = time.process_time() - started, stats.spearmanr(shifts, graded[shifts.index]).statistic
        low, high = np.tanh(np.arctanh(rho) + np.array([-1.96, 1.96]) * 1.03 / np.sqrt(len(shifts) - 3))
        rows.append(
            [
                encoder or "none",
                order,
                len(shifts),
                f"{rho:.3f}",
                f"{low:.2f} to {high:.2f}",
                f"{seconds:.0f}",
            ]
        )
    print_table(["encoder", "passages", "words", "Spearman", "95% interval", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
