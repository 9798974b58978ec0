"""The buyer's and the planner's pages, followed on one store of the demo."""

import io
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import build, query, write_project

PAGES = {name: (Path(__file__).parents[1] / "docs" / name).read_text() for name in ["launches.md", "planning.md"]}
QUERIES = [sql for page in PAGES.values() for sql in re.findall(r"```sql\n(.*?)```", page, re.DOTALL)]
STORE = "BER-1"


@pytest.fixture(scope="module")
def followed(demo_project, tmp_path_factory):
    project = tmp_path_factory.mktemp("guides")
    data = shutil.copytree(demo_project / "data", project / "data")
    for path in [data / "sales.parquet", data / "stock.parquet"]:
        pd.read_parquet(path, filters=[("store", "==", STORE)]).to_parquet(path)
    pd.read_csv(data / "stores.csv").query("store == @STORE").to_csv(data / "stores.csv", index=False)

    new_products = io.StringIO(re.search(r"```csv\n(.*?)```", PAGES["launches.md"], re.DOTALL)[1])
    products = pd.concat([pd.read_csv(project / "data/products.csv"), pd.read_csv(new_products)])
    files = dict(re.findall(r"`(\S+)`:\n\n```csv\n(.*?)```", PAGES["planning.md"], re.DOTALL))
    settings = (demo_project / "fashcast.toml").read_text() + 'methods = ["seasonal_average"]'
    build(write_project(project, files | {"data/products.csv": products.to_csv(index=False)}, settings))
    return project


@pytest.mark.parametrize("sql", QUERIES, ids=range(len(QUERIES)))
def test_a_query_answers(followed, sql):
    rows = query(followed, sql)
    assert rows and all(None not in row for row in rows)
