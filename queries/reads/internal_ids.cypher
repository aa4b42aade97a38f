// The internal ids of some nodes.
UNWIND $nodes AS element
MATCH (node) WHERE elementId(node) = element
RETURN collect(id(node)) AS ids
