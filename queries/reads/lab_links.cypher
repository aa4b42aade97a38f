// The relationships that `link` made for one label, property and organism.
MATCH (gene:Gene {taxon: $taxon})-[link:LINKED_TO {label: $label, property: $property}]->(node)
RETURN collect([gene.id, elementId(node), elementId(link)]) AS links
