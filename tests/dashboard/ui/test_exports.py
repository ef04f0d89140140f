import zipfile

import openpyxl

from tests.dashboard.support import visit


def test_the_buttons_give_the_model_and_every_view(server, page, tmp_path):
    visit(page, f"{server}/sql")

    def download(label):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).first.click()
        path = tmp_path / started.value.suggested_filename
        started.value.save_as(path)
        return path

    workbook = openpyxl.load_workbook(download("Excel model"), data_only=True)
    mids = {(row[0], row[1]): row[3] for row in workbook["Totals"].iter_rows(values_only=True)}
    assert round(mids["2026Q2", "InfiniBand"] / 1e9, 2) == 4.86
    for label, name in (("as CSV", "who_gets_paid.csv"), ("as Parquet", "who_gets_paid.parquet")):
        with zipfile.ZipFile(download(f"All views {label}")) as archive:
            assert name in archive.namelist()
