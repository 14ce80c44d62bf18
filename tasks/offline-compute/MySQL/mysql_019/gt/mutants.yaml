- name: ids-ignore-case
  class: wrong-key
  why: Calls of one token are credited to its twin in another case.
  find: c.token COLLATE utf8mb4_bin
  replace: c.token COLLATE utf8mb4_0900_ai_ci
- name: only-200
  class: wrong-filter
  why: Other successful statuses are missed.
  find: BETWEEN 200 AND 299
  replace: = 200
- name: denied-calls-count
  class: wrong-filter
  why: A refused call counts as use.
  find: AND c.status BETWEEN 200 AND 299
  replace: ''
- name: unlisted-scopes-lost
  class: dropped-rows
  why: Scopes outside the catalogue are dropped.
  find: LEFT JOIN api_scope
  replace: JOIN api_scope
