- name: tail-missed
  class: dropped-rows
  why: Numbers missing from the end of a book are not found.
  find: UNION SELECT book_id, end_no + 1 FROM book
  replace: ''
- name: voided-are-missing
  class: wrong-filter
  why: Voided receipts are reported as gaps.
  find: FROM receipt_entry
  replace: FROM receipt_entry WHERE state = '正常'
- name: typos-open-gaps
  class: wrong-filter
  why: A mistyped number outside the book opens a gap.
  find: WHERE n BETWEEN start_no AND end_no
  replace: ''
