// What identifies the state of the genes and their evidence. The counts cost nothing, and reveal
// most edits that other clients have made since the stamps were set.
MATCH (store:AnnographStore)
RETURN [store.writeStamp, store.revision, COUNT { ()-[:HAS_CONTRAST]->() }] AS contents,
  store.slotStamp AS slots, [
  elementId(store), store.knowledgeStamp,
  COUNT { (:Gene) }, COUNT { (:Term) }, COUNT { (:Substrate) }, COUNT { (:GeneSet) },
  COUNT { ()-[:ANNOTATED_WITH]->() }, COUNT { ()-[:MEMBER_OF]->() }, COUNT { ()-[:ACTS_ON]->() },
  COUNT { ()-[:INTERACTS_WITH]->() }, COUNT { ()-[:ORTHOLOG_OF]->() },
  COUNT { ()-[:IS_A]->() }, COUNT { ()-[:PART_OF]->() }, COUNT { ()-[:REGULATES]->() }
] AS knowledge
