- name: reversal-never-undone
  why: A reversed reversal still voids its document.
  find: max(depth) % 2 = 0
  replace: max(depth) = 0
- name: redelivered-documents
  why: A document that was pushed twice counts twice.
  find: SELECT DISTINCT *
  replace: SELECT *
- name: pack-size-a-day-late
  why: On the day of a change the old pack size is used.
  find: b.biz_date >= p.valid_from
  replace: b.biz_date > p.valid_from
- name: last-in-first-out
  why: Issues use up the newest receipts.
  find: ORDER BY biz_date, doc_no
  replace: ORDER BY biz_date DESC, doc_no
