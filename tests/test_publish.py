"""What a build puts in the warehouse, and what it leaves alone."""

import stat

import duckdb
import pytest
from helpers import build, build_error, query, write_project

from fashcast_db import FashcastError, Project


def model(value):
    return {"models/mine/it.sql": f"select {value} as x"}


@pytest.fixture
def project(bare_project):
    build(write_project(bare_project, model(1)))
    return bare_project


def write(project, sql):
    with duckdb.connect(project / "warehouse.duckdb") as connection:
        return connection.execute(sql).fetchall()


def tables(project):
    return {name for (name,) in query(project, "select schema || '.' || name from (show all tables)")}


def comments(project, table):
    return dict(
        query(
            project,
            f"""select column_name, comment from duckdb_columns() where table_name = '{table}'
            union all select 'the table', comment from duckdb_tables() where table_name = '{table}'""",
        )
    )


def test_private_folders_stay_private_and_a_view_is_published_as_rows(bare_project):
    files = {
        "models/features/hidden.sql": "select 5 as x",
        "models/mine/shown.sql": "-- materialized: view\nfrom {{ ref('features.hidden') }}",
    }
    build(write_project(bare_project, files))
    assert tables(bare_project) == {"mine.shown", "meta.runs", "meta.models", "meta.data_notes", "meta.published"}
    assert query(bare_project, "from mine.shown") == [(5,)]
    assert (bare_project / ".fashcast" / ".gitignore").read_text() == "*\n"
    assert [path.name for path in bare_project.glob("*warehouse*")] == ["warehouse.duckdb"]


def test_comments_come_from_the_header_then_the_glossary(bare_project):
    text = """
        -- O'Neill's list,
        -- in two lines.
        -- column Units: Pairs; it's --not-- pieces.
        select 1 as "UNITS", 2 as city, 3 as p97_5, 4 as "odd ""one"
    """
    build(write_project(bare_project, {"models/mine/it.sql": text}))
    assert comments(bare_project, "it") == {
        "the table": "O'Neill's list, in two lines.",
        "UNITS": "Pairs; it's --not-- pieces.",
        "city": "The store's city.",
        "p97_5": "The 97.5% quantile of this row's demand. Quantiles do not add up across rows.",
        'odd "one': 'The column odd "one of the model mine.it.',
    }


def test_every_built_in_table_and_column_has_a_comment_written_for_it(short_project):
    found = query(
        short_project,
        """select table_name, column_name, comment from duckdb_columns() where database_name = 'warehouse'
        union all select table_name, null, comment from duckdb_tables()""",
    )
    assert {"demand", "accuracy", "runs"} <= {table for table, _, _ in found}
    assert [row for row in found if not row[2] or row[2].startswith(("The column ", "The rows of the model "))] == []


def test_meta_describes_each_build(project):
    files = {
        "models/mine/next.sql": "-- Twice over.\n-- grain: n\nselect range as n from {{ ref('mine.it') }}, range(2)",
        "models/notes/odd.sql": "select 'sales' as source, 'odd' as kind, 3 as rows, 'It''s odd.' as message",
    }
    build(write_project(project, files))
    build(project)
    assert query(project, "select run_id, models_ran, format_version from meta.runs")[1:] == [(2, 2, 1), (3, 0, 1)]
    assert query(project, "from meta.data_notes where kind = 'odd'") == [("sales", "odd", 3, "It's odd.")]

    build(write_project(project, {"models/mine/next.sql": files["models/mine/next.sql"].replace("(2)", "(3)")}))
    assert query(project, "select * exclude (seconds) from meta.models where name like 'mine.%' order by name") == [
        ("mine.it", "", "models/mine/it.sql", [], [], True, "cached", 1),
        ("mine.next", "Twice over.", "models/mine/next.sql", ["mine.it"], ["n"], True, "ran", 3),
    ]


def test_meta_names_built_in_files_without_the_machines_paths(short_project):
    [(file,)] = query(short_project, "select file from meta.models where name = 'staging.sales'")
    assert file == "dbt_like_models/staging/sales.sql"
    assert str(short_project) not in str(query(short_project, "from meta.models"))


def test_all_that_a_user_keeps_in_the_warehouse_survives(project):
    write(
        project,
        """
        create schema empty;
        create type mood as enum ('good', 'bad');
        create sequence tickets;
        create table mine.budget (id integer primary key default nextval('tickets'), mood mood);
        insert into mine.budget (mood) values ('good');
        create index by_mood on mine.budget (mood);
        create table meta.diary as select 'dear' as entry;
        create view mine.doubled as select 2 * x as x from mine.it;
        create macro triple(x) as 3 * x;
        comment on table mine.budget is 'Mine.';
        create unique index by_x on mine.it (x);
        comment on column mine.it.x is 'In my words.';
        """,
    )
    for value in (2, 5):
        build(write_project(project, model(value)))
    assert query(project, "select triple(x) from mine.doubled") == [(30,)]
    assert write(project, "insert into mine.budget (mood) values ('bad'); from mine.budget") == [
        (1, "good"),
        (2, "bad"),
    ]
    assert query(project, "from meta.diary") == [("dear",)]
    assert query(project, "select index_name from duckdb_indexes() order by 1") == [("by_mood",), ("by_x",)]
    assert query(project, "select count(*) from duckdb_schemas() where schema_name = 'empty'") == [(1,)]
    assert comments(project, "budget")["the table"] == "Mine."
    assert comments(project, "it")["x"] == "In my words."


def test_an_index_that_no_longer_fits_is_not_dropped_in_silence(project):
    write(project, "create unique index by_x on mine.it (x)")
    assert "Your index by_x does not fit" in build_error(write_project(project, model("unnest([2, 2])")))
    assert query(project, "from mine.it") == [(1,)]


def test_a_table_goes_with_its_model_but_a_renamed_copy_stays(project):
    build(write_project(project, {"models/mine/gone.sql": "select 1"}))
    write(project, "alter table mine.it rename to january")
    (project / "models/mine/gone.sql").unlink()
    build(project)
    assert {name for name in tables(project) if name.startswith("mine.")} == {"mine.it", "mine.january"}


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("create table mine.New as select 'mine' as x", "mine.new"),
        ("create view mine.new as select 'mine' as x", "mine.new"),
        ("create or replace table mine.it as select 'mine' as x", "mine.it"),
        ("create or replace table meta.published as select 'mine' as x", "meta.published"),
    ],
)
def test_a_model_never_overwrites_a_users_table(project, statement, name):
    write(project, statement)
    message = build_error(write_project(project, {"models/mine/new.sql": "select 1 as x"}))
    assert "has your own" in message
    assert name in message
    assert query(project, f"from {name}") == [("mine",)]


def test_a_users_table_in_the_place_of_a_removed_model_stays(project):
    write(project, "create or replace table mine.it as select 'mine' as x")
    (project / "models/mine/it.sql").unlink()
    build(project)
    assert query(project, "from mine.it") == [("mine",)]


@pytest.mark.parametrize("statement", ["update mine.it set x = 0", "drop table mine.it", "drop table meta.runs"])
def test_a_published_table_that_was_tampered_with_is_put_right(project, statement):
    write(project, statement)
    build(project)
    assert query(project, "select distinct x from mine.it, meta.runs") == [(1,)]


def test_a_warehouse_that_the_user_began_is_built_into(bare_project):
    write(bare_project, "create table budget as select 9 as x")
    build(write_project(bare_project, model(1)))
    assert query(bare_project, "from budget, mine.it") == [(9, 1)]


def test_an_unreadable_warehouse_is_not_overwritten(project):
    (project / "warehouse.duckdb").write_text("precious")
    assert "move it away" in build_error(project)
    assert (project / "warehouse.duckdb").read_text() == "precious"


def test_a_later_releases_warehouse_is_not_overwritten(project):
    write(project, "update meta.runs set format_version = 2")
    assert "later release" in build_error(project)


def test_permissions_and_a_link_are_kept(project, tmp_path):
    shared = (project / "warehouse.duckdb").rename(tmp_path / "shared.db")
    (project / "warehouse.duckdb").symlink_to(shared)
    shared.chmod(0o640)
    build(write_project(project, model(2)))
    assert (project / "warehouse.duckdb").is_symlink()
    assert stat.S_IMODE(shared.stat().st_mode) == 0o640
    assert query(project, "from mine.it") == [(2,)]


def test_the_files_do_not_grow_with_each_build(bare_project):
    sizes = []
    for seed in range(8):
        build(write_project(bare_project, {"models/mine/it.sql": f"select hash(range, {seed}) from range(300000)"}))
        sizes.append([(bare_project / name).stat().st_size for name in ("warehouse.duckdb", ".fashcast/work.duckdb")])
    for history in zip(*sizes, strict=True):
        assert max(history[4:]) <= 1.2 * max(history[:4])


def test_ibis_tables_join_and_follow_the_latest_build(project):
    shop = Project(project)
    table = shop.table("mine.it")
    assert table.x.sum().execute() == 1
    Project(write_project(project, model(2))).build()
    assert table.x.sum().execute() == 2
    runs = shop.table("meta.runs")
    assert table.join(runs, table.x == runs.run_id).count().execute() == 1

    shop.close()
    write(project, "create table budget as select 9 as x")
    assert shop.table("budget").x.sum().execute() == 9


def test_a_missing_table_or_warehouse_is_explained(project):
    with pytest.raises(FashcastError, match=r"Did you mean mine\.it"):
        Project(project).table("mine.its")
    with pytest.raises(FashcastError, match="fashcast build"):
        Project(project / "data").table("mine.it")


def test_a_build_from_python_is_silent_unless_asked(bare_project, capfd):
    started = []
    summary = Project(write_project(bare_project, model(1))).build(lambda *step: started.append(step))
    assert sorted(name for name, _, _ in started) == sorted(summary.ran)
    assert [step[1:] for step in started] == [(number + 1, len(started)) for number in range(len(started))]
    Project(write_project(bare_project, model(2))).build()
    assert capfd.readouterr() == ("", "")


def test_an_unchanged_table_is_not_copied_again(project):
    with duckdb.connect(project / ".fashcast" / "work.duckdb") as work:
        work.execute("update mine.it set x = 99")  # would show if it were
    build(project)
    assert query(project, "from mine.it") == [(1,)]
