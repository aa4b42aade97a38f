// Join genes to the lab's nodes.
UNWIND $pairs AS pair
MATCH (gene:Gene {id: pair[0]})
MATCH (node) WHERE elementId(node) = pair[1]
CREATE (gene)-[:LINKED_TO {label: $label, property: $property}]->(node)
