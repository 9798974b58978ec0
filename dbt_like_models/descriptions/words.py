# The words of each description. `word` is as it is written, and `term` is the same whatever its case and accents.
# One row per article_id and term. `place` is where it first stands.
# skip_unless: descriptions.texts
from functools import cache

import pyarrow as pa

from fashcast_db.learners.words import folded, words_of
from fashcast_db.runner.context import Context, Mapped

SCHEMA = pa.schema({"article_id": pa.int32(), "term": pa.string(), "word": pa.string(), "place": pa.int32()})


def model(ctx: Context) -> Mapped:
    return ctx.map_batches(split, ctx.ref("descriptions.texts"))


def split(texts: pa.RecordBatch) -> pa.RecordBatch:
    rows, term_of = [], cache(folded)
    for text in texts.to_pylist():
        firsts: dict[str, str] = {}
        for word in words_of(text["description"]):
            firsts.setdefault(term_of(word), word)
        rows += [(text["article_id"], term, word, place) for place, (term, word) in enumerate(firsts.items())]
    return pa.record_batch([[row[column] for row in rows] for column in range(len(SCHEMA))], schema=SCHEMA)
