- name: ignores-points-returns-and-vouchers
  class: wrong-key
  why: Carried points, a return and a voucher each lead back to purchases on another record of the same person.
  find: L[k] += x
  replace: L[k] += 0
- name: one-loyalty-card-each
  class: duplicate-records
  why: Each system has duplicates of its own, and many people hold several loyalty cards.
  find: '"further_pos": (-0.144,'
  replace: '"further_pos": (-99.0,'
- name: only-records-of-one-time
  class: point-in-time
  why: A person's records can lie years apart, with a move or a marriage between them.
  find: '"time_span": (0.583,'
  replace: '"time_span": (-99.0,'
