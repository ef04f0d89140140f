from tests.dashboard.support import tables_of, text_of, visit


def test_a_link_sets_the_scenario(read_page):
    outcomes, _ = tables_of(read_page("scenarios", points="20", nvidia_share="0"))
    assert [row["Company"] for row in outcomes[-2:]] == ["NVIDIA", "Total"]
    assert outcomes[-1]["Change in what it keeps"] == "$0"
    assert outcomes[-2]["Change in revenue"].startswith("−$3.8")
    optics = next(row for row in outcomes if row["Company"] == "Optics makers")
    assert optics["Change in gross profit"] == "unknown"


def test_the_controls_reverse_the_move_and_choose_the_total(read_page):
    app = read_page("scenarios")
    app.selectbox(key="to").set_value("infiniband").run()
    app.selectbox(key="total").set_value("broadcom").run()
    outcomes, swings = tables_of(app)
    assert outcomes[0]["Company"] == "NVIDIA"
    assert "Celestica: AI back-end revenue passed on to Broadcom" in {row["Assumption"] for row in swings}


def test_each_other_shift_is_one_control(read_page):
    for shift, loser, is_saved in (("cpo", "Optics makers", True), ("scale_up", "NVIDIA", False)):
        *_, worst, total = tables_of(read_page("scenarios", view=shift))[0]
        assert worst["Company"] == loser
        assert total["Change in what it keeps"].startswith("−") == is_saved


def test_an_impossible_move_says_why(read_page):
    app = read_page("scenarios", to="infiniband", points="60", nvidia_share="0")
    assert "would lose" in text_of(app)


def test_the_answer_is_said_in_words(read_page):
    app = read_page("scenarios", to="infiniband")
    best, *_, worst, _ = tables_of(app)[0]
    for way, row in (("rises", best), ("falls", worst)):
        change = row["Change in revenue"].partition(")")[0]
        assert f"Revenue {way} most for {row['Company']}: {change})." in text_of(app)
    assert "No revenue moves." in text_of(read_page("scenarios", points="0"))


def test_the_workings_are_drawn_once_they_are_opened(page, server):
    visit(page, f"{server}/scenarios")
    assert not page.locator(".fs-tree").count()
    page.get_by_text("How these are worked out").click()
    page.locator(".fs-tree").first.wait_for()
    assert page.locator(".fs-tree").count() == 9
