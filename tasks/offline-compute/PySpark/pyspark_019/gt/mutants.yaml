- name: retired-ids-reused
  class: wrong-key
  why: New ids count from the highest live id, below one that was retired.
  find: .union(redirects.select("retired_id"))
  replace: ""
- name: lowest-id-always-survives
  class: wrong-calculation
  why: The person who has the account is retired in favour of an older guest.
  find: F.coalesce("holder", F.min("person_id").over(cluster))
  replace: F.min("person_id").over(cluster)
- name: redirect-chains
  class: chain-cut-short
  why: Old redirects keep pointing at a person who has just been retired.
  find: F.coalesce("survivor", "person_id")
  replace: '"person_id"'
- name: transposed-traits-trusted
  class: unit-or-format
  why: The TV app's devices are taken for accounts.
  find: "client = 'tv'"
  replace: "false"
- name: hashes-looked-up-in-the-map-only
  class: wrong-key
  why: The hash of an address that is new today, or blocked, becomes an identifier.
  find: .union(reported.select(IDENTIFIER).union(blocklist.select(IDENTIFIER)))
  replace: ""
- name: mended-version-transposed
  class: unit-or-format
  why: The calls of the TV app's mended version are turned round too.
  find: " AND traits['app_version'] = '3.1'"
  replace: ""
