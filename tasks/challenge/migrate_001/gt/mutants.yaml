- name: trailing-spaces-count
  class: wrong-key
  why: Under utf8mb4_general_ci, = ignores trailing spaces, so padded codes still match.
  find: RETURN rtrim(pg_temp.fold(s), ' ')
  replace: RETURN pg_temp.fold(s)
- name: double-rounds-half-away
  class: wrong-calculation
  why: MySQL rounds a DOUBLE half to even, and a DECIMAL half away from zero.
  find: RETURN round(x);
  replace: RETURN round(x::numeric);
- name: cursor-flag-not-shared
  class: wrong-filter
  why: A SELECT INTO that finds nothing sets the cursor's flag too, so that receipt settles no old items.
  find: EXIT WHEN done OR v_left <= 0
  replace: EXIT WHEN v_left <= 0
- name: length-in-characters
  class: unit-or-format
  why: MySQL's LENGTH counts bytes, so a name with umlauts is shortened sooner.
  find: octet_length(name)
  replace: length(name)
