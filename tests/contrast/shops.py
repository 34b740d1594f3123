"""Model-written reviews, in which "apple" is fruit until 2004 and a phone from 2005, and all else stays."""

import csv
import io

import numpy as np

FRUIT = "ripe sweet juicy pear plum orchard crisp peel"
PHONES = "screen battery charger laptop camera software cable tablet"
SERVICE = "parcel arrived late early courier price fair cheap refund box seller thanks"


def rows(count=240, seed=0):
    random = np.random.default_rng(seed)

    def some(words, k):
        return random.choice(words.split(), k).tolist()

    for number in range(count):
        year = 2000 + number % 10
        around = some(FRUIT if year < 2005 else PHONES, 4)
        sentences = [[*around[:2], "apple", *around[2:]], some(FRUIT, 5), some(PHONES, 5), some(SERVICE, 8)]
        sentences += [["rare", "parcel"]] * (number < 12) + [["quince", "plum"]] * (year == 2000)
        text = " ".join(" ".join(words).capitalize() + "." for words in sentences)
        shop = ["north", "south", "<b>east</b>|=1"][number % 3]
        yield {"id": f"r{number}", "date": f"{year}-03-{1 + number % 28:02}", "shop": shop, "text": text}


def table(count=240):
    writer = csv.DictWriter(stream := io.StringIO(), ["id", "date", "shop", "text"], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows(count))
    return stream.getvalue()
