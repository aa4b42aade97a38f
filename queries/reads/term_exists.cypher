// Whether a term in use has this id.
RETURN EXISTS { (term:Term {id: $id}) WHERE term.retired IS NULL } AS found
