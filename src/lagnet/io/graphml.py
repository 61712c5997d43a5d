"""GraphML, written in batches of lines: an XML tree of a million edges would take gigabytes."""

from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

EDGES_AT_ONCE = 100_000


def write_graphml(path: Path, names: pd.Index, edges: pd.DataFrame) -> None:
    """`edges` has a source, a target, and any number of columns of numbers or truths."""
    ids, keys = [quoteattr(str(name)) for name in names], list(edges.columns[2:])
    sources, targets = (
        pa.array(ids).take(names.get_indexer(edges[end])) for end in edges.columns[:2]
    )
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for key in keys:
            kind = "boolean" if edges[key].dtype == bool else "double"
            file.write(f'<key id="{key}" for="edge" attr.name="{key}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        file.writelines(f"<node id={name}/>\n" for name in ids)
        for start in range(0, len(edges), EDGES_AT_ONCE):
            rows = slice(start, start + EDGES_AT_ONCE)
            parts = ["<edge source=", sources[rows], " target=", targets[rows], ">"]
            for key in keys:
                values = edges[key].to_numpy()[rows]
                if values.dtype.kind == "f":  # igraph refuses a subnormal number
                    values = np.where(np.abs(values) < np.finfo(float).tiny, 0, values)
                numbers = pa.array(values).cast(pa.string())
                parts += [f'<data key="{key}">', numbers, "</data>"]
            file.writelines(pc.binary_join_element_wise(*parts, "</edge>\n", "").to_pylist())
        file.write("</graph>\n</graphml>\n")
