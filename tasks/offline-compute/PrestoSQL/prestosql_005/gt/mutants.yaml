- name: rounds-cannot-share-a-price
  class: wrong-calculation
  why: One round's last price is the next round's base.
  find: SKIP TO LAST down
  replace: SKIP PAST LAST ROW
- name: repeated-prices-break-a-run
  class: duplicate-records
  why: The same price submitted again is no change.
  find: WHERE fen IS DISTINCT FROM earlier
  replace: ""
- name: keeps-the-mistyped-price
  class: late-correction
  why: A later record for the same time corrects the first.
  find: max_by(l.price, l.log_id)
  replace: min_by(l.price, l.log_id)
