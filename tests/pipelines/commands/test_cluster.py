import pytest

pytestmark = pytest.mark.usefixtures("built_home")
FABRICS = ["infiniband", "nvidia_ethernet", "merchant_ethernet"]


@pytest.fixture
def on_starter(read):
    return lambda flags: read("cluster", *flags.split())


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--gpus 512 --radix 64", {"tiers": 2, "max_gpus": 2048, "leaves": 16, "spines": 8, "switches": 24}),
        ("--gpus 2049 --radix 64", {"tiers": 3, "max_gpus": 65_536}),
        ("--gpus 131072 --radix 64 --planes 8", {"tiers": 2, "max_gpus": 131_072, "effective_radix": 512}),
    ],
)
def test_json_has_a_row_for_each_fabric(on_starter, flags, expected):
    rows = on_starter(f"{flags} --format json").rows
    assert [row["fabric"] for row in rows] == FABRICS
    assert [{name: row[name] for name in expected} for row in rows] == [expected] * 3
    assert [row["cost_low_usd"] is None for row in rows] == [False, False, True]


def test_the_report_has_every_part_and_the_caveats(on_starter):
    result = on_starter("--gpus 512 --saving 250000 --saving-high 400000 --workload inference")
    for words in ("$37,376 a month", "0.56 to 0.89 points", "Who is paid", "512 GPUs: Ethernet", "SAKURAONE"):
        assert words in result.out
    assert "unverified asking prices" in result.err
    assert "fabricscope ingest price.xlsx" in result.err


@pytest.mark.parametrize(
    ("section", "column"),
    [
        ("parts", "quantity"),
        ("paid", "seller"),
        ("break-even", "cheaper"),
        ("fit", "choice"),
        ("deployments", "operator"),
    ],
)
def test_each_section_comes_as_rows(on_starter, section, column):
    assert all(column in row for row in on_starter(f"--gpus 512 --show {section} --format json").rows or [{}])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--gpus 0", "number of GPUs"),
        ("--gpus 8 --radix 0", "radix"),
        ("--gpus 8 --speed 0", "400 or 800"),
        ("--gpus 8 --fabric nvlink", "No fabric is called"),
        ("--gpus 8 --years 0", "years"),
        ("--gpus 70000 --radix 64", "at most 65,536"),
    ],
)
def test_bad_input_exits_2_with_the_cause(on_starter, flags, cause):
    result = on_starter(flags)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_an_ingested_price_gives_the_merchant_fabric_a_total(cli, tmp_path):
    path = tmp_path / "price.csv"
    path.write_text(
        "part,kind,fabric,vendor,ports,port_speed_gbps,price_low_usd,price_high_usd,source\n"
        "Invented box,switch,ethernet,Arista,64,800,30000,40000,Invented example\n"
    )
    assert cli("ingest", path).status == 0
    paid = cli("cluster", "--gpus", 512, "--fabric", "merchant", "--show", "paid", "--format", "json").rows
    assert (paid[0]["seller"], paid[0]["cost_low_usd"]) == ("arista", 24 * 30_000)
