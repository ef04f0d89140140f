from pipelines.load.rebuild import ensure_warehouse
from warehouse.catalog import load_catalog
from warehouse.database.labels import stored_labels
from warehouse.database.query import connect


def test_the_warehouse_gives_the_catalogs_names_and_a_user_can_change_one(home):
    home.catalog.mkdir(exist_ok=True)
    (home.catalog / "mine.toml").write_text('[names]\nnic = "NICs"\nnvidia = "Loses to the vendor"')
    catalog = load_catalog(home)
    with connect(ensure_warehouse(home)) as connection:
        stored = stored_labels(connection)
    slugs = ["nic", "nvidia", "scale_up", "in_no_table"]
    expected = ["NICs", "NVIDIA", "Scale-up", "In no table"]
    assert list(map(stored, slugs)) == list(map(catalog.label, slugs)) == expected
    assert [catalog.noun("nic"), catalog.noun("growth_yoy")] == ["NICs", "growth on the year"]
