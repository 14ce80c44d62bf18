- name: ignores-disputes
  class: wrong-filter
  why: An invoice in dispute is held until its ticket is closed, while later ones for the same amount are paid.
  find: max(hold.get(y.invoice_id, 0), x.c)
  replace: '0'
- name: leaves-out-the-payment-service
  class: dropped-rows
  why: The payment service's lines name no payer, but their weekdays and amounts give each one away.
  find: 'if g.k in used or not PL:'
  replace: 'if True:'
- name: one-invoice-a-line
  class: dropped-rows
  why: A payment settles all the invoices that have become payable since the last one.
  find: line not in conf for i in ids]
  replace: line not in conf for i in ids[:1]]
