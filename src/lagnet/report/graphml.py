"""GraphML, written line by line: an XML tree of a million edges would take gigabytes."""

from pathlib import Path
from xml.sax.saxutils import quoteattr

import pandas as pd


def write_graphml(path: Path, names: pd.Index, edges: pd.DataFrame) -> None:
    """`edges` has a source, a target, and any number of numeric columns."""
    ids = {name: quoteattr(str(name)) for name in names}
    keys = list(edges.columns[2:])
    line = "<edge source={} target={}>" + "".join(f'<data key="{k}">{{}}</data>' for k in keys)
    ends = [edges[end].map(ids).tolist() for end in ("source", "target")]
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        file.writelines(
            f'<key id="{k}" for="edge" attr.name="{k}" attr.type="double"/>\n' for k in keys
        )
        file.write('<graph edgedefault="directed">\n')
        file.writelines(f"<node id={name}/>\n" for name in ids.values())
        file.writelines(map(f"{line}</edge>\n".format, *ends, *(edges[k].tolist() for k in keys)))
        file.write("</graph>\n</graphml>\n")
