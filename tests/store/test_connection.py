def test_a_write_is_read_back(store):
    store.write(lambda writing: writing.run("CREATE (:Gene {id: $id})", id="a"))
    assert store.read(lambda reading: reading.rows("MATCH (g:Gene) RETURN g.id AS id")) == [
        {"id": "a"}
    ]
