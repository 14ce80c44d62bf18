- name: strikes-reset-for-each-meter
  class: wrong-filter
  why: The comment speaks of a meter's third high reading, but the counter runs on from one meter to the next.
  find: e.seen, e.day_no, NULL, 0, s.strikes)
  replace: e.seen, e.day_no, NULL, 0, 0)
- name: padded-serials-do-not-match
  class: wrong-key
  why: utf8mb4_bin tells upper case from lower, but ignores trailing spaces.
  find: rtrim(r.serial)
  replace: r.serial
- name: unknown-tariff-gets-defaults
  class: null-handling
  why: A SELECT INTO that finds nothing leaves the charges of the account before.
  find: last_value(found) IGNORE NULLS OVER (ORDER BY acct_no)
  replace: found
- name: references-compared-as-text
  class: unit-or-format
  why: MySQL compares text with a number by the text's leading digits.
  find: regexp_extract(ref, '^ *(\d+)', 1)
  replace: ref
