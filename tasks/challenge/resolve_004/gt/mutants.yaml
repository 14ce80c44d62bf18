- name: ignores-the-clocks
  class: wrong-key
  why: A browser that loses its cookie keeps its clock's error, which joins its short-lived ids into one machine.
  find: p.client_epoch_ms - ms
  replace: 0.0 * ms
- name: leaves-out-office-computers
  class: dropped-rows
  why: Colleagues share an address, but their office days and their books tell them apart.
  find: '(0, 3, -8), (1, 0, -6), '
  replace: '(0, 3, -8), '
- name: leaves-out-short-lived-cookies
  class: dropped-rows
  why: A cookie with few plays says little alone, but has the owner of the machine that it belongs to.
  find: (o.p > 0.45)
  replace: (o.p > 0.45) & (o.device_id.map(p.device_id.value_counts()) >= 5)
