"""An MCP server over stdio, whose one tool has the kind of schema that zod and pydantic write."""

import json
import sys

WORD = {"type": "string", "maxLength": 6}
SCHEMA = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "type": "object",
    "properties": {
        "seats": {"type": "integer", "exclusiveMinimum": 0, "exclusiveMaximum": 9},
        "room": {"oneOf": [{**WORD, "format": "slug"}, {**WORD, "not": {"const": "hall"}}]},
        "guest": {**WORD, "pattern": "^(?!\\.)[a-z.]+$"},
        "extras": {"type": "array", "items": WORD, "maxItems": 1, "uniqueItems": True},
    },
    "propertyNames": {"maxLength": 9},
    "required": ["seats", "room", "guest", "extras"],
    "additionalProperties": False,
}

for line in sys.stdin:
    request = json.loads(line)
    if "id" not in request:
        continue
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    if request["method"] == "initialize":
        about = {"name": "schemas", "version": "1"}
        version = request["params"]["protocolVersion"]
        reply["result"] = {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": about}
    elif request["method"] == "tools/list":
        reply["result"] = {"tools": [{"name": "book", "description": "Books a table.", "inputSchema": SCHEMA}]}
    else:
        reply["error"] = {"code": -32601, "message": "Method not found"}
    print(json.dumps(reply), flush=True)
