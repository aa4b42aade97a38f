// Delete these LINKED_TO relationships.
UNWIND $links AS id
MATCH ()-[link:LINKED_TO]->() WHERE elementId(link) = id
DELETE link
