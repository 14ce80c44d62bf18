- name: post-as-fast-as-email
  class: time-boundary
  why: A payer's delay runs from when the invoice arrives, so one sent by post is paid later than an equal one by email.
  find: if(sent_by = 'post', 6, 0)
  replace: "0"
- name: ignores-disputes
  class: wrong-filter
  why: An invoice in dispute is held until its ticket is closed, while later ones for the same amount are paid.
  find: "'^(Short|Wrong|Damaged)'"
  replace: "'^$'"
- name: euros-at-one-rate
  class: point-in-time
  why: Payers in euros convert each invoice at the rate of the day on which it was issued.
  find: total / bills.usd_per_eur
  replace: total / bills.usd_per_eur.mean()
