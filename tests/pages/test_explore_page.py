def test_the_guided_starts_show_what_they_claim(visitor):
    assert "The **antonym** is nearer" in visitor.open("explore", view="guided", start="antonym").text
    assert "“rome” ranks **1**" not in visitor.set(start="fails").text
    assert "“queen” ranks **1**" in visitor.open("explore", view="analogy").text
