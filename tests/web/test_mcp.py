"""The MCP server, through the protocol's official client."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters

from annograph.queries.catalog import library
from tests import toy
from tests.web.arguments import arguments

WITHOUT_ROWS = {
    *("gene_orthologs", "gene_scores", "lab_results", "recurring_modules", "substrate_path"),
    *("term_scores", "find_evidence"),
}


def test_the_client_lists_and_calls_every_tool(lab):
    async def use():
        line = ["-m", "annograph", "--home", str(lab), "mcp", "--cypher"]
        server = StdioServerParameters(command=sys.executable, args=line, env=dict(os.environ))
        async with Client(server) as client:
            tools, answers = (await client.list_tools()).tools, {}
            for tool in tools:
                required = arguments(tool.name, tool.input_schema.get("required", ()))
                answers[tool.name] = await client.call_tool(tool.name, required | {"max_rows": 2})
            refusal = await client.call_tool("cypher", {"query": "CREATE (:X)"})
            mistyped = await client.call_tool("contrasts", {"wher": ["tissue=liver"]})
            assert "Did you mean where" in mistyped.content[0].text
            assert not (await client.call_tool("gene", {"name": "TOY1", "taxon": 9606})).is_error
            return tools, answers, refusal

    tools, answers, refusal = asyncio.run(use())
    assert {*library(), "gene", "similar", "search", "compare", "consensus"} <= set(answers)
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    taken = {name for tool in tools for name in tool.input_schema["properties"]}
    assert not taken & {"out", "file", "uri", "scheduler", "write", "home"}
    assert {name: own.content[0].text for name, own in answers.items() if own.is_error} == {}
    tables = {name: json.loads(own.content[0].text) for name, own in answers.items()}
    assert {name for name, table in tables.items() if not table["rows"]} == WITHOUT_ROWS
    assert (tables["rankings"]["total_rows"], len(tables["rankings"]["rows"])) == (toy.GENES, 2)
    assert refusal.is_error
    assert "read-only" in refusal.content[0].text
