- name: rejected-renewals
  class: wrong-filter
  why: A rejected renewal moves the due date.
  find: ' WHERE result = ''获批'''
  replace: ''
- name: day-closed-twice
  class: join-fan-out
  why: A holiday on a branch's closing day is taken off twice.
  find: count(DISTINCT closed_on)
  replace: count(*)
- name: returns-after-the-date
  class: time-boundary
  why: Days after the reporting date are fined.
  find: least(returned_on,
  replace: coalesce(returned_on,
- name: branch-closures-only
  class: wrong-filter
  why: Days on which every branch is closed are fined.
  find: IN (span.branch, '全馆')
  replace: = span.branch
