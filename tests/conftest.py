import gc
import os

import pytest

pytest.register_assert_rewrite("helpers", "shop")

from helpers import build, daily_sales, fashcast, made_once, only_built_in, write_project  # noqa: E402
from postgres_server import INITDB, running_server  # noqa: E402
from shop import GRAINS, built_shop  # noqa: E402

# As the command does. Looking for garbage among the libraries' many objects would slow every build.
gc.set_threshold(200_000)


@pytest.fixture
def bare_project(tmp_path):
    """A project without the built-in models, so that a test's own few build in a moment."""
    with only_built_in(tmp_path / "none"):
        yield write_project(tmp_path / "shop", {"data/sales.csv": daily_sales([1, 2, 3])})


@pytest.fixture(scope="session")
def short_project(tmp_path_factory):
    """Ten days of sales, built once: too few to train on. Copy it before changing it."""
    project = write_project(tmp_path_factory.mktemp("short"), {"data/sales.csv": daily_sales([4] * 10)}, "horizon = 7")
    build(project)
    return project


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    """The demo's folder, and what `fashcast demo` said."""
    folder, result = made_once(tmp_path_factory.getbasetemp(), "demo", lambda folder: fashcast("demo", folder))
    assert result.code == 0, result.err
    return folder, result


@pytest.fixture(scope="session")
def demo_project(demo_run):
    """The demo, built once. Copy it before changing it."""
    return demo_run[0]


@pytest.fixture(scope="session")
def postgres():
    if not INITDB:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed: initdb was not found")
    with running_server() as server:
        yield server


@pytest.fixture(params=GRAINS)
def grain(request):
    return request.param


@pytest.fixture
def shop(tmp_path_factory, grain):
    """The chain of shop.py, built once for each grain. Copy it before changing it."""
    return built_shop(tmp_path_factory.getbasetemp(), grain)
