- name: follows-clearing-accounts
  class: wrong-filter
  why: A page that was read for a neighbour also has transfers of clearing accounts, which must not be followed.
  find: FROM reached_2 WHERE get_byte((TABLE home), key >> 1) < 255
  replace: FROM reached_2
- name: forgets-earlier-pages
  class: dropped-rows
  why: A hop skips the pages that earlier hops have read, so it needs their rows too.
  find: (TABLE rows_1 UNION ALL TABLE rows_2 UNION ALL TABLE rows_3 UNION ALL TABLE rows_4)
  replace: rows_4
- name: reaches-an-account-twice
  class: duplicate-records
  why: Money goes round in circles, and an account belongs to the first hop that reaches it.
  find: EXCEPT (TABLE reached_0 UNION ALL TABLE reached_1 UNION ALL TABLE reached_2))
  replace: EXCEPT TABLE reached_2)
