"""Schemas that reach each limit exactly."""

import json


def of_size(size):
    frame = {"type": "object", "description": ""}
    return frame | {"description": "x" * (size - len(json.dumps(frame, separators=(",", ":"))))}


def of_depth(depth):
    schema = {"type": "string"}
    for _ in range(depth - 3):
        schema = {"type": "array", "items": schema}
    return {"type": "object", "properties": {"deep": schema}}


def of_nodes(count):
    return {"type": "object", "properties": {f"p{n}": {"type": "string"} for n in range(count - 1)}}


def of_work(units):
    """Each reference costs 1,000 units: itself, its target, and the target's 998 properties."""
    references, rest = divmod(units - 1, 1000)
    properties = {f"r{n}": {"$ref": "#/$defs/wide"} for n in range(references)} | of_nodes(rest + 1)["properties"]
    return {"type": "object", "properties": properties, "$defs": {"wide": of_nodes(999)}}


def of_chain(length):
    """A property to whose value `length` schemas apply, each by a reference from the one before."""
    links = {f"d{n}": {"$ref": f"#/$defs/d{n + 1}"} for n in range(2, length)} | {f"d{length}": {"type": "string"}}
    return {"type": "object", "properties": {"far": {"$ref": "#/$defs/d2"}}, "$defs": links}


def doubling(levels, keyword="allOf", last=None):
    def twice(target):
        return [{"$ref": target}, {"$ref": target}]

    links = {f"d{n}": {keyword: twice(f"#/$defs/d{n + 1}")} for n in range(levels)} | {f"d{levels}": last or {}}
    return {"type": "object", "properties": {"many": {"$ref": "#/$defs/d0"}}, "$defs": links}
