def test_the_matrix_fills_as_the_window_slides(visitor):
    def total():
        return sum(int(cell) for row in visitor.rows("matrix") for cell in row[1:])

    visitor.open("counts", view="fill", corpus="banking", windows=1, window=1)
    assert total() == 1  # "debt" opens its sentence
    visitor.click("Slide on")
    assert total() == 3
