// Delete relationships by their database ids.
UNWIND $links AS id
MATCH ()-[link]->() WHERE id(link) = id AND link.source = $source
DELETE link
