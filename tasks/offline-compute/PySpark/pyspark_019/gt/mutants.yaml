- name: retired-ids-reused
  why: New ids count from the highest live id, below one that was retired.
  find: .union(redirects.select("retired_id"))
  replace: ""
- name: lowest-id-always-survives
  why: The person who has the account is retired in favour of an older guest.
  find: F.coalesce("holder", F.min("person_id").over(cluster))
  replace: F.min("person_id").over(cluster)
- name: redirect-chains
  why: Old redirects keep pointing at a person who has just been retired.
  find: F.coalesce("survivor", "person_id")
  replace: '"person_id"'
- name: hashes-taken-as-addresses
  why: A hashed address becomes a new identifier.
  find: "F.coalesce(\"address\", \"id_value\")"
  replace: "F.col(\"id_value\")"
- name: transposed-traits-trusted
  why: The TV app's devices are taken for accounts.
  find: "client = 'tv'"
  replace: "false"
