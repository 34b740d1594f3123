import pytest

import embedcore as ec
from tests.contrast import shops


@pytest.fixture(scope="session")
def shop_file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("shops") / "shops.csv").write_text(shops.table())
    return path


@pytest.fixture(scope="session")
def reviews(shop_file):
    return ec.load_corpus(shop_file, column="text")


@pytest.fixture(scope="session")
def sides(reviews):
    return reviews.part("year", "2000-2004"), reviews.part("year", "2005-2009")


@pytest.fixture(scope="session")
def result(sides):
    return ec.contrast(*sides)
