// Delete these relationships of `link`.
UNWIND $links AS id
MATCH ()-[link:LINKED_TO]->() WHERE elementId(link) = id
DELETE link
