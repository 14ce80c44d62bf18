- name: null-means-unchanged
  class: null-handling
  why: A field that was set to null keeps its old value.
  find: F.map_contains_key(patch, name)
  replace: patch[name].isNotNull()
- name: reused-id-inherits
  class: late-correction
  why: A row created after a deletion inherits the fields of the deleted one.
  find: " AND log_position >= reset.log_position"
  replace: ""
- name: appended-twice
  class: unsafe-write
  why: Appending the partition doubles it on a retry.
  find: overwrite=True
  replace: overwrite=False
  replay_only: true
