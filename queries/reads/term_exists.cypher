// Whether a term that is not retired has this id.
RETURN EXISTS { (term:Term {id: $id}) WHERE term.retired IS NULL } AS found
